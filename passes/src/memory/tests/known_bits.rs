use super::with_value;
use crate::memory::address::known_bits::KnownBits;

const ANY: (i128, i128, u32) = (i32::MIN as i128, i32::MAX as i128, 0);

/// The code may use `%masked`, from 0 to 12, and `%raised`, from 8 to 20.
#[track_caller]
fn check(code: &str, expected: (i128, i128, u32)) {
    let all = format!("%masked = and i32 %i, 12; %raised = add i32 %masked, 8; {code}");
    with_value("", &all, |_, value| {
        let KnownBits { low, high, zeros } = KnownBits::of(value);
        assert_eq!((low, high, zeros), expected, "{code}");
    });
}

#[test]
fn casts() {
    check("%x = freeze i8 %byte", (-128, 127, 0));
    check("%x = sext i8 %byte to i32", (-128, 127, 0));
    check("%x = zext i8 %byte to i32", (0, 255, 0));
    check("%x = zext i32 %raised to i64", (8, 20, 2));
    check("%x = trunc i32 %raised to i8", (8, 20, 2));
}

#[test]
fn sums_and_differences() {
    check("%x = add i32 %raised, %raised", (16, 40, 2));
    check("%x = add i32 %raised, 3", (11, 23, 0));
    check("%x = sub i32 100, %raised", (80, 92, 2));
    check("%x = or disjoint i32 %masked, 1", (1, 13, 0));
    check("%x = or i32 %masked, 4", ANY);
}

#[test]
fn products_and_quotients() {
    check("%x = mul i32 %raised, 6", (48, 120, 3));
    check("%x = mul i32 %raised, -6", ANY);
    check("%x = shl i32 %raised, 3", (64, 160, 5));
    check("%x = shl i32 %raised, 32", ANY);
    check("%x = lshr i32 %raised, 1", (0, 10, 0));
    check("%x = lshr i32 %i, 28", (0, 15, 0));
    check("%x = urem i32 %i, 7", (0, 6, 0));
}

#[test]
fn what_may_wrap_keeps_only_its_zeros() {
    check(
        "%wide = shl i32 %raised, 3; %x = trunc i32 %wide to i8",
        (-128, 127, 5),
    );
    check(
        "%wide = sub i32 -116, %raised; %x = trunc i32 %wide to i8",
        (-128, 127, 2),
    );
    check(
        "%wide = shl i32 %i, 16; %x = trunc i32 %wide to i8",
        (-128, 127, 7),
    );
}

#[test]
fn choices() {
    let phi = |count| {
        let cases: String = (1..count)
            .map(|it| format!("i32 {it}, label %join "))
            .collect();
        let values = vec!["[ %raised, %entry ]"; count].join(", ");
        format!("switch i32 %j, label %join [ {cases} ]; join:; %x = phi i32 {values}")
    };
    check("%x = select i1 %flag, i32 %raised, i32 -6", (-6, 20, 1));
    check(&phi(2), (8, 20, 2));
    check(&phi(4), (8, 20, 2));
    check(&phi(5), ANY);
}
