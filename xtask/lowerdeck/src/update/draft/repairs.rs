//! Departures from LLVM's formats, each made only in a file whose checks would fail without it.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Repair {
    /// Remove the old checks that LLVM's script leaves in the way.
    RemoveLeftovers,
    /// Capture names with a regex for names instead of `.*`, and keep every blank of a listing.
    NarrowPatterns,
    /// Make each label match the function's definition, and not a call or a longer name.
    AnchorLabels,
    /// Use the most widely shared prefix first, and only for what all its RUN lines print.
    StrictSharing,
    /// Keep captures apart from each other and from the prefixes.
    SeparateNames,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Repairs(u8);

impl Repairs {
    pub(super) const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self(u8::MAX);
    /// In the order in which they are taken out again: the most intrusive first.
    pub(super) const EACH: [Repair; 5] = [
        Repair::RemoveLeftovers,
        Repair::NarrowPatterns,
        Repair::AnchorLabels,
        Repair::StrictSharing,
        Repair::SeparateNames,
    ];

    pub(super) fn only(repair: Repair) -> Self {
        Self(1 << repair as u8)
    }

    pub(crate) fn has(self, repair: Repair) -> bool {
        self.0 & Self::only(repair).0 != 0
    }

    pub(super) fn without(self, repair: Repair) -> Self {
        Self(self.0 & !Self::only(repair).0)
    }
}
