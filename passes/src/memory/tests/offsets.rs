use std::fmt::Write;

use super::with_value;
use crate::memory::{Offset, Resolver};

const ANY: (i64, i64) = (i32::MIN as i64, i32::MAX as i64);

/// Checks the constant and the step of the last value of `code`, as an index of bytes.
#[track_caller]
fn check_index(code: &str, expected: (i64, i64)) {
    with_value("", code, |_, index| {
        let offset = Offset::scaled(index, 1);
        assert_eq!((offset.constant, offset.step()), expected, "{code}");
    });
}

/// Hands `check` the offset of the last pointer of `code`.
fn with_offset(code: &str, check: impl FnOnce(Offset<'_>)) {
    with_value("", code, |module, pointer| {
        check(Resolver::new(module).resolve(pointer).offset);
    });
}

#[test]
fn exact_arithmetic_is_taken_apart() {
    check_index("%a = mul nsw i32 %i, 12; %x = add i32 %a, 5", (5, 12));
    check_index("%a = and i32 %i, 7; %x = mul i32 %a, 3", (0, 3));
    check_index("%a = mul nsw i32 %i, 3; %x = sub i32 %a, 5", (-5, 3));
    check_index(
        "%a = mul nsw i32 %i, 3; %x = shl nsw i32 %a, 30",
        (0, 3 << 30),
    );
}

#[test]
fn arithmetic_that_may_wrap_is_one_term() {
    check_index("%x = mul i32 %i, 3", (0, 1));
    check_index(
        "%a = mul nsw i32 %i, 3; %b = mul nsw i32 %j, 3; %x = sub i32 %a, %b",
        (0, 1),
    );
    check_index("%x = add i8 %byte, 100", (0, 1));
    check_index(
        "%a = mul nsw i32 %i, 3; %x = shl nsw i32 %a, 31",
        (0, 1 << 16),
    );
}

#[test]
fn spans() {
    let span =
        |code, expected| with_offset(code, |it| assert_eq!(it.span(false), expected, "{code}"));
    span("%x = getelementptr i8, ptr %start, i32 %i", ANY);
    span("%x = getelementptr nuw i8, ptr %start, i32 %i", (0, ANY.1));
    span(
        "%a = sub nsw i32 0, %i; %x = getelementptr nuw i8, ptr %start, i32 %a",
        (-ANY.1, -ANY.0),
    );
    span(
        "%a = select i1 %flag, i32 8, i32 24; %x = getelementptr i8, ptr %start, i32 %a",
        (8, 24),
    );
}

#[test]
fn an_offset_wraps_as_its_pointer_does() {
    let far = "%far = getelementptr i8, ptr %start, i32 2147483647; %near = getelementptr i8, ptr %far, i32 2147483647";
    with_offset(far, |it| assert_eq!(it.as_constant(), Some(-2)));
    let code = "%a = select i1 %flag, i32 1073741824, i32 1073741826; %x = getelementptr i32, ptr %start, i32 %a";
    with_offset(code, |it| assert_eq!(it.span(false), (0, 8)));
}

#[test]
fn a_typed_index_stays_in_its_array_unless_the_pointer_steps_back() {
    let element = "%p = getelementptr [4 x i32], ptr %start, i32 0, i32 %i";
    let stays = |code: &str, expected| {
        with_offset(code, |it| {
            assert_eq!(it.span(true).1 < 64, expected, "{code}")
        })
    };
    with_offset(element, |it| assert_eq!(it.span(true), (0, 12)));
    stays(
        &format!("{element}; %x = getelementptr i8, ptr %p, i32 4"),
        true,
    );
    stays(
        &format!("{element}; %x = getelementptr i8, ptr %p, i32 -4"),
        false,
    );
    stays(
        "%x = getelementptr [1 x i32], ptr %start, i32 0, i32 %i",
        false,
    );
}

#[test]
fn only_steps_over_elements_that_may_go_forwards_have_an_origin() {
    let origin = |index: &str, gep: &str, expected| {
        let code = format!(
            "%p = getelementptr i8, ptr %start, i32 20; %n = {index}; %x = getelementptr {gep}, ptr %p, i32 %n"
        );
        with_offset(&code, |it| assert_eq!(it.origin(), expected, "{code}"));
    };
    origin("freeze i32 %i", "inbounds i32", Some(20));
    origin("freeze i32 %i", "inbounds i8", None);
    origin("freeze i32 %i", "i32", None);
    origin("sub nsw i32 3, %i", "inbounds i32", Some(20));
    origin("sub nsw i32 0, %i", "inbounds i32", None);
    origin("sub nsw i32 -1, %i", "inbounds i32", None);
}

#[test]
fn strides_leave_only_some_values() {
    with_value("", "%x = freeze i32 %i", |_, index| {
        let offset = Offset::index(index, 12) + 17;
        assert_eq!(offset.reachable(0..40), Some((5, 29)));
        assert_eq!(offset.reachable(7..42), Some((17, 41)));
        assert_eq!(offset.reachable(6..17), None);
        assert_eq!(offset.room_in_element(12), 7);
        assert_eq!(offset.room_in_element(8), 3);
        assert_eq!((Offset::index(index, 12) + 4).alignment(16), 4);
        assert_eq!(Offset::below(index, 12, 3).span(false), (0, 24));
    });
}

#[test]
fn a_long_chain_is_added_up_and_the_sum_goes_unless_it_is_kept() {
    let chain = |length| {
        (0..length).fold("%p0 = freeze ptr %start".to_owned(), |mut code, n| {
            write!(code, "; %p{} = getelementptr i32, ptr %p{n}, i32 %i", n + 1).unwrap();
            code
        })
    };
    with_offset(&chain(16), |it| assert_eq!(it.terms.len(), 16));
    for keeps in [false, true] {
        with_value("", &chain(17), |module, pointer| {
            let (before, mut resolver) = (module.walk().count(), Resolver::new(module));
            assert_eq!(resolver.resolve(pointer).offset.terms.len(), 1);
            match keeps {
                true => resolver.keep_sums(),
                false => drop(resolver),
            }
            assert_eq!(module.walk().count() - before, if keeps { 16 } else { 0 });
        });
    }
}

#[test]
fn an_offset_beyond_32_bits_keeps_its_width() {
    with_value("", "%p = freeze ptr %start", |module, pointer| {
        let b = module.before(pointer.as_instruction().unwrap().next().unwrap());
        let far = Offset::bytes(1 << 40).apply(&b, pointer);
        assert_eq!(far.operand(1).as_i64(), Some(1 << 40));
    });
}

#[test]
#[should_panic = "an index was replaced under a resolver"]
fn a_resolver_notices_that_an_index_is_gone() {
    let code = "%n = freeze i32 %i; %p = getelementptr i32, ptr %start, i32 %n";
    with_value("", code, |module, pointer| {
        let mut resolver = Resolver::new(module);
        resolver.resolve(pointer);
        pointer.operand(1).as_instruction().unwrap().discard();
        resolver.resolve(pointer);
    });
}
