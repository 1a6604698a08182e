//! Cbuffers, which are read in rows of 16 bytes.

use super::{BadAccess, Request};
use crate::ir::{Builder, Type, Value};
use crate::memory::{Cell, Storage};
use crate::transform::lanes::select_among;

const ROW_SIZE: u64 = 16;

pub(super) fn rewrite<'ir>(request: &Request<'_, 'ir>) -> Result<Option<Value<'ir>>, BadAccess> {
    let scalar = request.native_scalar().unwrap_or(request.module.int(32));
    let lanes = ROW_SIZE / request.module.layout().store_size(scalar);
    let mut rows = Rows {
        handle: request.handle,
        scalar,
        lanes: lanes as u32,
        last: None,
    };
    let access = request.access(scalar.array(lanes).array(0));
    access.load(&mut rows, request.at.accessed_type()).map(Some)
}

struct Rows<'ir> {
    handle: Value<'ir>,
    scalar: Type<'ir>,
    lanes: u32,
    /// The number and contents of the row that was loaded last.
    last: Option<(Value<'ir>, Value<'ir>)>,
}

impl<'ir> Rows<'ir> {
    fn row(&mut self, b: &Builder<'_, 'ir>, number: Value<'ir>) -> Value<'ir> {
        if let Some((_, row)) = self.last.filter(|last| last.0 == number) {
            return row;
        }
        let name = match self.lanes {
            2 => "llvm.dx.resource.load.cbufferrow.2",
            4 => "llvm.dx.resource.load.cbufferrow.4",
            _ => "llvm.dx.resource.load.cbufferrow.8",
        };
        let mut overloads = vec![self.scalar; self.lanes as usize];
        overloads.push(self.handle.ty());
        let row = b.call_intrinsic(name, &overloads, &[self.handle, number]);
        self.last = Some((number, row));
        row
    }
}

impl<'ir> Storage<'ir> for Rows<'ir> {
    /// A row's number, and a lane in it.
    type Slot = [Value<'ir>; 2];
    type Error = BadAccess;

    fn locate(&mut self, _: &Builder<'_, 'ir>, cell: Cell<'_, 'ir>) -> Self::Slot {
        [cell.path[0], cell.path[1]]
    }

    fn read(&mut self, b: &Builder<'_, 'ir>, slot: &Self::Slot) -> Result<Value<'ir>, BadAccess> {
        let (row, lane) = (self.row(b, slot[0]), slot[1]);
        Ok(select_among(b, lane, self.lanes, |lane| {
            b.extract_value(row, lane)
        }))
    }

    fn write(
        &mut self,
        _: &Builder<'_, 'ir>,
        _: &Self::Slot,
        _: Value<'ir>,
    ) -> Result<(), BadAccess> {
        Err(BadAccess::ReadOnly)
    }
}
