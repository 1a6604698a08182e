//! The module under edit: its globals, and the types and declarations that passes ask it for.

use std::borrow::Cow;
use std::cell::RefCell;
use std::iter;

use llvm_sys::core::*;
use llvm_sys::prelude::{LLVMBuilderRef, LLVMContextRef, LLVMModuleRef};
use llvm_sys::target::LLVMGetModuleDataLayout;
use rustc_hash::FxHashMap;

use super::deferred::Deferred;
use super::erasure::Sweep;
use super::ffi::{borrowed_c_str, raw_parts, take_message, with_c_str};
use super::{Call, DataLayout, Function, Global, Instruction, LiveFunction, Opcode, Type, Value};

pub(super) fn edit<R>(
    module: &inkwell::module::Module<'_>,
    pass: impl for<'ir> FnOnce(&Module<'ir>) -> R,
) -> R {
    let sweep = Sweep::start();
    let raw = module.as_mut_ptr();
    let module = Module {
        raw,
        builder: unsafe { LLVMCreateBuilderInContext(LLVMGetModuleContext(raw)) },
        intrinsics: RefCell::default(),
        deferred: RefCell::default(),
    };
    let result = pass(&module);
    let deferred = module.take_deferred();
    drop((module, sweep));
    deferred.into_iter().for_each(|utility| utility());
    result
}

/// A module, for the length of one edit.
pub struct Module<'ir> {
    raw: LLVMModuleRef,
    /// Shared by all [`Builder`](super::Builder)s, each of which moves it before every use.
    pub(super) builder: LLVMBuilderRef,
    /// Looking an intrinsic up by name and mangling it costs more than building the call.
    intrinsics: RefCell<FxHashMap<&'static str, Vec<Overload<'ir>>>>,
    pub(super) deferred: RefCell<Vec<Deferred<'ir>>>,
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.builder) }
    }
}

struct Overload<'ir> {
    types: Vec<Type<'ir>>,
    declaration: Function<'ir>,
}

impl<'ir> Module<'ir> {
    pub(super) fn raw(&self) -> LLVMModuleRef {
        self.raw
    }

    pub(super) fn context(&self) -> LLVMContextRef {
        unsafe { LLVMGetModuleContext(self.raw) }
    }

    /// The target triple.
    pub fn triple(&self) -> Cow<'ir, str> {
        unsafe { borrowed_c_str(LLVMGetTarget(self.raw)) }
    }

    pub(crate) fn layout(&self) -> DataLayout<'ir> {
        DataLayout::new(unsafe { LLVMGetModuleDataLayout(self.raw) })
    }

    /// A snapshot of the functions, declarations included.
    pub fn functions(&self) -> Vec<Function<'ir>> {
        let first = Function::maybe(unsafe { LLVMGetFirstFunction(self.raw) });
        iter::successors(first, |function| {
            Function::maybe(unsafe { LLVMGetNextFunction(function.raw()) })
        })
        .collect()
    }

    /// The functions that have bodies.
    pub fn definitions(&self) -> impl Iterator<Item = Function<'ir>> + use<'ir> {
        self.functions()
            .into_iter()
            .filter(|it| !it.is_declaration())
    }

    /// [`Function::empty_dead_blocks`] for each function that has a body.
    pub(crate) fn empty_dead_blocks(&self) -> Vec<LiveFunction<'ir>> {
        let definitions = self.definitions();
        definitions.map(Function::empty_dead_blocks).collect()
    }

    /// A snapshot of the global variables.
    pub fn variables(&self) -> Vec<Global<'ir>> {
        let first = Value::maybe(unsafe { LLVMGetFirstGlobal(self.raw) });
        iter::successors(first, |variable| {
            Value::maybe(unsafe { LLVMGetNextGlobal(variable.raw()) })
        })
        .map(Global)
        .collect()
    }

    /// A snapshot of the global variables, without LLVM's own lists, such as `llvm.used`.
    pub(crate) fn shader_variables(&self) -> impl Iterator<Item = Global<'ir>> + use<'ir> {
        let variables = self.variables().into_iter();
        variables.filter(|it| !it.name().starts_with("llvm."))
    }

    /// Every instruction in the order of the text, from a snapshot of one function at a time.
    /// Those erased on the way are skipped.
    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'ir>> + use<'ir> {
        let all = self.definitions().flat_map(Function::instructions);
        all.filter(|instruction| !instruction.is_erased())
    }

    /// [`Function::walk`] for each function.
    pub(crate) fn walk(&self) -> impl Iterator<Item = Instruction<'ir>> + use<'ir> {
        self.definitions().flat_map(Function::walk)
    }

    /// [`Function::instructions_with`] for each function.
    pub(crate) fn instructions_with(
        &self,
        opcode: Opcode,
    ) -> impl Iterator<Item = Instruction<'ir>> + use<'ir> {
        self.definitions()
            .flat_map(move |it| it.instructions_with(opcode))
    }

    pub(crate) fn function(&self, name: &str) -> Option<Function<'ir>> {
        Function::maybe(unsafe {
            LLVMGetNamedFunctionWithLength(self.raw, name.as_ptr().cast(), name.len())
        })
    }

    /// The function `name`, which gets this signature if it is new. It may have another.
    pub(crate) fn function_or_add(&self, name: &str, signature: Type<'ir>) -> Function<'ir> {
        self.function(name)
            .unwrap_or_else(|| self.add_function(name, signature))
    }

    /// The declarations of the intrinsics whose names, without overload suffixes, pass `test`.
    pub(crate) fn intrinsics(
        &self,
        test: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = Function<'ir>> {
        let functions = self.functions().into_iter();
        functions.filter(move |it| it.intrinsic_name().is_some_and(&test))
    }

    /// A snapshot of the calls to the intrinsic `name`: for each overload, the oldest first.
    pub fn intrinsic_calls(&self, name: &str) -> Vec<Call<'ir>> {
        let overloads = self.intrinsics(|it| it == name);
        overloads
            .flat_map(|it| it.calls().into_iter().rev())
            .collect()
    }

    /// Erases those of [`Module::intrinsics`] that nothing calls.
    pub(crate) fn erase_unused_intrinsics(&self, test: impl Fn(&str) -> bool) {
        self.intrinsics(test).for_each(|it| it.erase_if_unused());
    }

    pub(crate) fn erase_unused_declarations(&self) {
        for function in self.functions() {
            if function.is_declaration() {
                function.erase_if_unused();
            }
        }
    }

    /// Declares a function. LLVM changes `name` if it is taken.
    pub(crate) fn add_function(&self, name: &str, signature: Type<'ir>) -> Function<'ir> {
        assert!(
            unsafe { LLVMGetTypeKind(signature.raw()) }
                == llvm_sys::LLVMTypeKind::LLVMFunctionTypeKind
        );
        let raw = with_c_str(name, |name| unsafe {
            LLVMAddFunction(self.raw, name, signature.raw())
        });
        Function(Global(Value::new(raw)))
    }

    /// Declares an external variable. LLVM changes `name` if it is taken.
    pub(crate) fn add_variable(
        &self,
        name: &str,
        ty: Type<'ir>,
        address_space: u32,
    ) -> Global<'ir> {
        Global(Value::new(with_c_str(name, |name| unsafe {
            LLVMAddGlobalInAddressSpace(self.raw, ty.raw(), name, address_space)
        })))
    }

    /// What LLVM appends to the name of an intrinsic for these overloads, such as `.f32`.
    pub(super) fn overload_suffix(&self, overloads: &[Type<'ir>]) -> String {
        // Only a known intrinsic can be named, but any will do: the types are not checked.
        const KNOWN: &str = "llvm.ctpop";
        let (types, count) = raw_parts(overloads);
        let name = unsafe {
            let id = LLVMLookupIntrinsicID(KNOWN.as_ptr().cast(), KNOWN.len());
            take_message(
                LLVMIntrinsicCopyOverloadedName2(self.raw, id, types, count as usize, &mut 0)
                    .cast(),
            )
        };
        name[KNOWN.len()..].to_owned()
    }

    /// The function `name`, which is declared if it is new. An intrinsic's name needs its suffixes,
    /// as in `llvm.umin.i32`. Panics if the module has it with another signature.
    pub fn declare(
        &self,
        name: &str,
        result: Type<'ir>,
        parameters: &[Type<'ir>],
    ) -> Function<'ir> {
        assert!(
            parameters.iter().all(|it| it.is_sized()) && (result.is_void() || result.is_sized())
        );
        let signature = result.function(parameters);
        let function = self.function_or_add(name, signature);
        assert_eq!(function.value_type(), signature, "the signature of {name}");
        function
    }

    /// The declaration of the intrinsic `name`, given one type for each of its name's suffixes.
    pub(crate) fn intrinsic(&self, name: &'static str, overloads: &[Type<'ir>]) -> Function<'ir> {
        let mut intrinsics = self.intrinsics.borrow_mut();
        let known = intrinsics.entry(name).or_default();
        if let Some(found) = known
            .iter()
            .find(|it| it.types == overloads && !it.declaration.is_erased())
        {
            return found.declaration;
        }
        let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
        assert!(id != 0, "LLVM has no intrinsic {name}");
        assert_eq!(
            unsafe { LLVMIntrinsicIsOverloaded(id) == 0 },
            overloads.is_empty(),
            "{name}"
        );
        let (types, count) = raw_parts(overloads);
        let raw = unsafe { LLVMGetIntrinsicDeclaration(self.raw, id, types, count as usize) };
        let declaration = Function(Global(Value::new(raw)));
        known.push(Overload {
            types: overloads.to_vec(),
            declaration,
        });
        declaration
    }
}

/// Types and everyday constants.
impl<'ir> Module<'ir> {
    /// The type `void`.
    pub fn void(&self) -> Type<'ir> {
        Type::new(unsafe { LLVMVoidTypeInContext(self.context()) })
    }

    /// The integer type of this width. Panics unless LLVM has one.
    pub fn int(&self, bits: u32) -> Type<'ir> {
        assert!((1..=1 << 23).contains(&bits));
        Type::new(unsafe { LLVMIntTypeInContext(self.context(), bits) })
    }

    /// The type `half`.
    pub fn half(&self) -> Type<'ir> {
        Type::new(unsafe { LLVMHalfTypeInContext(self.context()) })
    }

    /// The type `float`.
    pub fn float(&self) -> Type<'ir> {
        Type::new(unsafe { LLVMFloatTypeInContext(self.context()) })
    }

    /// The type `double`.
    pub fn double(&self) -> Type<'ir> {
        Type::new(unsafe { LLVMDoubleTypeInContext(self.context()) })
    }

    pub(crate) fn pointer(&self, address_space: u32) -> Type<'ir> {
        Type::new(unsafe { LLVMPointerTypeInContext(self.context(), address_space) })
    }

    pub(crate) fn literal_struct(&self, fields: &[Type<'ir>], packed: bool) -> Type<'ir> {
        let (fields, count) = raw_parts(fields);
        Type::new(unsafe { LLVMStructTypeInContext(self.context(), fields, count, packed.into()) })
    }

    pub(crate) fn find_struct(&self, name: &str) -> Option<Type<'ir>> {
        Type::maybe(with_c_str(name, |name| unsafe {
            LLVMGetTypeByName2(self.context(), name)
        }))
    }

    /// Makes a named struct. LLVM changes `name` if it is taken.
    pub(crate) fn add_struct(&self, name: &str, fields: &[Type<'ir>], packed: bool) -> Type<'ir> {
        let ty = Type::new(with_c_str(name, |name| unsafe {
            LLVMStructCreateNamed(self.context(), name)
        }));
        let (fields, count) = raw_parts(fields);
        unsafe { LLVMStructSetBody(ty.raw(), fields, count, packed.into()) };
        ty
    }

    /// A constant `i1`.
    pub(crate) fn bool(&self, value: bool) -> Value<'ir> {
        self.int(1).const_int(value.into())
    }

    /// A constant `i32`.
    pub fn i32(&self, value: impl Into<i64>) -> Value<'ir> {
        self.int(32).const_int(value.into())
    }
}
