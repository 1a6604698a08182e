//! 64-bit values, through buffers that move 32-bit lanes.

use crate::case::{Case, Want, check};
use crate::number::Scalar::{self, Double, Int};
use crate::number::Type;

const SLOTS: usize = 12;

/// A place in a buffer.
struct Place {
    handle: String,
    /// Also the stride; see [`crate::ops::BUFFERS`].
    register: u32,
    kind: &'static str,
    address: &'static str,
    /// In units of 64 bits.
    slot: usize,
}

fn places(ty: Type) -> Vec<Place> {
    let place = |handle, register, kind, address, slot| Place {
        handle,
        register,
        kind,
        address,
        slot,
    };
    let raw = |element: &str| format!(r#"target("dx.RawBuffer", {element}, 1, 0)"#);
    let mut places = vec![
        place(raw("i8"), 1, "raw", "i32 8, i32 poison", 1),
        place(raw("i8"), 1, "raw", "i32 24, i32 0", 3),
        place(
            raw(&format!("{{i64, {ty}}}")),
            40,
            "raw",
            "i32 0, i32 16",
            2,
        ),
        place(raw(&format!("{{i64, {ty}}}")), 40, "raw", "i32 1, i32 8", 6),
    ];
    if ty.lanes <= 2 {
        let typed = format!(r#"target("dx.TypedBuffer", {ty}, 1, 0, 0)"#);
        places.push(place(typed, 16, "typed", "i32 1", 2));
    }
    places
}

fn case(
    place: &Place,
    access: String,
    args: &[Type],
    results: &[Type],
    reference: impl Fn(&[u64]) -> Vec<Want> + 'static,
) -> Case {
    let Place {
        handle, register, ..
    } = place;
    let code = format!(
        "store <{SLOTS} x i64> %a0, ptr @memory, align 8
         %h = call {handle} @llvm.dx.resource.handlefrombinding(i32 0, i32 {register}, i32 1, i32 0, ptr null)
         {access}"
    );
    let args = [&[Int(64).by(SLOTS)], args].concat();
    Case::new(code, &args, results, reference)
}

fn bits(words: &[u64]) -> Vec<Want> {
    words.iter().map(|&word| Want::Int(word.into())).collect()
}

fn load(ty: Type, place: &Place) -> Case {
    let Place {
        handle,
        kind,
        address,
        ..
    } = place;
    let access = format!(
        "%pair = call {{{ty}, i1}} @llvm.dx.resource.load.{kind}buffer({handle} %h, {address})
         %r0 = extractvalue {{{ty}, i1}} %pair, 0
         %r1 = extractvalue {{{ty}, i1}} %pair, 1"
    );
    let (first, count) = (place.slot, ty.lanes.max(1));
    let last_access = 8 * first + 16 * ((count - 1) / 2);
    case(place, access, &[], &[ty, Int(1).by(0)], move |memory| {
        bits(
            &[
                &memory[first..first + count],
                &[u64::from(last_access < 32)],
            ]
            .concat(),
        )
    })
}

fn store(ty: Type, place: &Place) -> Case {
    let Place {
        handle,
        kind,
        address,
        ..
    } = place;
    let access = format!(
        "call void @llvm.dx.resource.store.{kind}buffer({handle} %h, {address}, {ty} %a1)
         %r0 = load <{SLOTS} x i64>, ptr @memory, align 8"
    );
    // A typed store always has four lanes, and the element's format drops the last two.
    let (first, spills) = (place.slot, *kind == "typed" && ty.lanes < 2);
    case(place, access, &[ty], &[Int(64).by(SLOTS)], move |row| {
        let (mut memory, value) = (bits(&row[..SLOTS]), bits(&row[SLOTS..]));
        memory[first..first + value.len()].copy_from_slice(&value);
        if spills {
            memory[first + 1] = Want::Anything;
        }
        memory
    })
}

fn accesses(scalar: Scalar) -> impl Iterator<Item = Case> {
    let types = (0..=5).map(move |lanes| scalar.by(lanes));
    types.flat_map(|ty| {
        places(ty)
            .into_iter()
            .flat_map(move |at| [load(ty, &at), store(ty, &at)])
    })
}

#[test]
fn wide_accesses_through_buffer_ops() {
    check(0, accesses(Int(64)).chain(accesses(Double)));
}

#[test]
fn wide_accesses_through_raw_buffer_ops() {
    check(2, accesses(Int(64)).chain(accesses(Double)));
}
