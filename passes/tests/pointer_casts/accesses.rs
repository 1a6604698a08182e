//! Shaders that fill two objects, make a few random accesses, and write the objects out.

use crate::pointers::{Home, Object};
use crate::shader::Shaders;
use crate::types::{ALL_SCALARS, Type};

impl Shaders {
    pub(crate) fn shader(&mut self, number: u32) {
        self.line(format!("define void @shader{number}() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"1,1,1\" {{"));
        self.label("entry");
        self.bind("words", &Type::scalar("i32"), 0);
        let homes = [Home::Function, Home::Private, Home::Workgroup, Home::Buffer];
        let home = self.rng.choice(homes).unwrap();
        let objects = [self.object(home), self.object(home)];
        let leaves = || {
            objects
                .iter()
                .flat_map(|it| it.ty.leaves().into_iter().map(move |leaf| (it, leaf)))
        };
        for (object, leaf) in leaves() {
            let (pointer, value) = (self.member(object, &leaf.path), self.constant(&leaf.ty));
            self.line(format!(
                "store {} {value}, {} {pointer}",
                leaf.ty,
                object.ptr()
            ));
        }
        for _ in 0..3 {
            while self.access(&objects).is_none() {}
        }
        for (object, leaf) in leaves() {
            let pointer = self.member(object, &leaf.path);
            let value = self.value(format!("load {}, {} {pointer}", leaf.ty, object.ptr()));
            self.output(&leaf.ty, &value);
        }
        self.line("ret void\n}");
    }

    /// Gives up, before it builds anything, if what it picked does not fit or would read padding.
    fn access(&mut self, objects: &[Object; 2]) -> Option<()> {
        let depth = self.rng.u32(..3);
        let ty = Type::random(&mut self.rng, ALL_SCALARS, depth);
        let (object, offset) = self.place(objects, ty.size)?;
        let (ptr, data) = (object.ptr(), object.ty.data().split_off(offset as usize));
        match self.rng.u32(..10) {
            0..4 => {
                covers(&data, &ty.data())?;
                let (pointer, align) = self.aim(objects, object, offset, ty.size);
                let value = self.value(format!("load {ty}, {ptr} {pointer}, align {align}"));
                self.output(&ty, &value);
            }
            4..7 => {
                // The host may write anything to the bytes under the value's padding.
                let is_kept = |(&written, &data): (&bool, &bool)| written || !data;
                ty.data().iter().zip(&data).all(is_kept).then_some(())?;
                let (value, (pointer, align)) =
                    (self.build(&ty), self.aim(objects, object, offset, ty.size));
                self.line(format!(
                    "store {ty} {value}, {ptr} {pointer}, align {align}"
                ));
            }
            _ => self.transfer(objects)?,
        }
        Some(())
    }

    fn transfer(&mut self, objects: &[Object; 2]) -> Option<()> {
        let length = self
            .rng
            .u32(1..=objects[0].ty.size)
            .next_multiple_of(1 << self.rng.u32(..3));
        let ((to, to_offset), (from, from_offset)) =
            (self.place(objects, length)?, self.place(objects, length)?);
        let is_fill = self.rng.u32(..3) == 0;
        let written = &to.ty.data()[to_offset as usize..][..length as usize];
        if !is_fill {
            covers(&from.ty.data()[from_offset as usize..], written)?;
        }
        let (ptr, (destination, align)) = (to.ptr(), self.aim(objects, to, to_offset, length));
        let (name, source) = if is_fill {
            ("memset", format!("i8 {}", self.byte() as i8))
        } else {
            let (source, align) = self.aim(objects, from, from_offset, length);
            let may_overlap = to.name == from.name || self.rng.bool();
            (
                if may_overlap { "memmove" } else { "memcpy" },
                format!("{ptr} align {align} {source}"),
            )
        };
        let length = if self.rng.u32(..4) == 0 {
            self.index(length.into())
        } else {
            length.to_string()
        };
        self.line(format!("call void @llvm.{name}({ptr} align {align} {destination}, {source}, i32 {length}, i1 false)"));
        Some(())
    }

    fn place<'a>(&mut self, objects: &'a [Object; 2], size: u32) -> Option<(&'a Object, u32)> {
        let object = &objects[self.rng.usize(..2)];
        let offset = self.rng.u32(..=object.ty.size.checked_sub(size)?);
        Some((object, offset & !0 << self.rng.u32(..5)))
    }

    /// A pointer to a place, and an alignment that it has.
    fn aim(
        &mut self,
        objects: &[Object; 2],
        object: &Object,
        offset: u32,
        size: u32,
    ) -> (String, u32) {
        let decoy = self.place(objects, size).unwrap_or((object, offset));
        let align = 1 << (offset | 1 << self.rng.u32(..6)).trailing_zeros();
        (self.pointer(object, offset, decoy), align)
    }
}

fn covers(data: &[bool], needed: &[bool]) -> Option<()> {
    needed
        .iter()
        .zip(data)
        .all(|(&needed, &data)| data || !needed)
        .then_some(())
}
