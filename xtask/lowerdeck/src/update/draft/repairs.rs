//! Departures from LLVM's format, each made only in a file whose checks would fail without it.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Repair {
    /// Remove hand-written checks that LLVM's script leaves in the way.
    Evict,
    /// Capture names with a regex for names instead of `.*`, and keep every blank of a listing.
    NarrowPatterns,
    /// Make each label match the function's definition, and not a call or a longer name.
    AnchorLabels,
    /// Use the most widely shared prefix first, and only for what all its RUN lines print.
    ShareWithCare,
    /// Keep captures apart from each other and from the prefixes.
    SeparateNames,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Repairs(u8);

impl Repairs {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u8::MAX);
    /// The least welcome first.
    pub(crate) const EACH: [Repair; 5] = [
        Repair::Evict,
        Repair::NarrowPatterns,
        Repair::AnchorLabels,
        Repair::ShareWithCare,
        Repair::SeparateNames,
    ];

    pub(crate) fn only(repair: Repair) -> Self {
        Self(1 << repair as u8)
    }

    pub(crate) fn has(self, repair: Repair) -> bool {
        self.0 & (1 << repair as u8) != 0
    }

    pub(crate) fn without(self, repair: Repair) -> Self {
        Self(self.0 & !(1 << repair as u8))
    }
}
