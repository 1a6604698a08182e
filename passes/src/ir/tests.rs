//! Safe code can neither reach freed memory nor build an invalid instruction unnoticed.

use inkwell::context::Context;

use super::{Instruction, Module, Opcode, Session};
use crate::read_module;

const READER: &str = "
@table = global [4 x i32] zeroinitializer
define i32 @read(i32 %x) {
  %second = load i32, ptr getelementptr (i8, ptr @table, i32 4)
  ret i32 %second
}";

/// Hands `pass` the load, and returns the module's text afterwards.
fn edit(pass: impl for<'ir> FnOnce(&Module<'ir>, Instruction<'ir>)) -> String {
    let context = Context::create();
    let module = read_module(&context, READER.as_bytes(), "reader.ll", None).unwrap();
    Session::new(&module).edit(|it| pass(it, it.instructions().next().unwrap()));
    module.verify().unwrap();
    module.to_string()
}

#[test]
fn a_dead_constant_outlives_the_question_who_uses_its_global() {
    edit(|module, load| {
        let pointer = load.operand(0);
        load.replace_and_erase(module.i32(0));
        assert_eq!(module.variables()[0].live_users().count(), 0);
        assert!(pointer.to_string().contains("@table"));
    });
}

#[test]
fn a_constant_outlives_the_replacement_of_its_global() {
    let text = edit(|module, load| {
        let (pointer, old) = (load.operand(0), module.variables()[0]);
        old.replace_and_erase(module.add_variable("new", old.value_type(), 0).value());
        assert_eq!(pointer.operand(1), module.i32(4));
    });
    assert!(text.contains("(i8, ptr @new, i32 4)"), "{text}");
}

#[test]
fn a_builder_follows_its_instruction_into_another_block() {
    let text = edit(|module, load| {
        let b = module.before(load);
        load.next().unwrap().split_block_above("below");
        b.alloca(module.int(32)).set_name("slot");
    });
    assert!(
        text.contains("%slot = alloca i32, align 4\n  %second"),
        "{text}"
    );
}

#[test]
#[should_panic = "LLVM returned no Block"]
fn building_before_an_erased_instruction() {
    edit(|module, load| {
        let b = module.before(load);
        load.replace_and_erase(module.i32(0));
        b.alloca(module.int(32));
    });
}

#[test]
#[should_panic = "edits must not nest"]
fn nested_edits() {
    edit(|_, _| drop(edit(|_, _| {})));
}

#[test]
#[should_panic = "still used"]
fn erasing_a_value_that_is_used() {
    edit(|_, load| load.erase());
}

#[test]
#[should_panic = "ZExt cannot make i8"]
fn an_invalid_cast() {
    edit(|module, load| {
        _ = module
            .before(load)
            .cast(Opcode::ZExt, load.value(), module.int(8))
    });
}

#[test]
#[should_panic = "FAdd cannot compute on ptr"]
fn float_arithmetic_on_pointers() {
    edit(|module, load| _ = module.before(load).fadd(load.operand(0), load.operand(0)));
}

#[test]
#[should_panic = "member_type"]
fn inserting_past_the_end_of_an_array() {
    edit(|module, load| {
        let pair = load.ty().array(2).poison();
        module.before(load).insert_value(pair, load.value(), 2);
    });
}

#[test]
#[should_panic = "try_fold"]
fn a_gep_into_a_scalar() {
    edit(|module, load| {
        _ = module
            .before(load)
            .gep(load.ty(), load.operand(0), &[module.i32(0); 2], false)
    });
}

#[test]
#[should_panic = "wrong arguments"]
fn a_call_with_too_few_arguments() {
    edit(|module, load| _ = module.before(load).call(load.function(), &[]));
}

#[test]
#[should_panic = "cannot be operand 0"]
fn an_operand_of_another_type() {
    edit(|module, load| load.set_operand(0, module.i32(0)));
}
