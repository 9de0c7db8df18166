//! What a value is, as an `f32`, so that number instructions can test and move it.

/// The whole part is a class, and values are equal when their numbers and classes are. The
/// fraction tells apart the members of a class, such as the spellings of one string.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tag(pub f32);

/// A value as its two cells hold it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Raw {
    pub number: f32,
    pub tag: Tag,
}

impl Tag {
    /// Class 0 holds the numbers, and the two other values that equal 0: `''` and unset.
    pub const NUMBER: Self = Self(0.0);
    pub const EMPTY_STRING: Self = Self(0.25);
    pub const UNSET: Self = Self(0.5);
    /// A derived number. It equals [`NUMBER`](Self::NUMBER), so programs cannot tell the two apart.
    pub const DERIVED: Self = Self(-0.0);

    /// The spellings that a class can tell apart.
    pub const SPELLINGS: usize = 64;
    /// Classes below this are the program's texts; from here on, those that the host brought.
    pub const FIRST_OWN: u32 = 1 << 16;
    /// From here on, a class is a constant array.
    pub const FIRST_TABLE: u32 = 1 << 17;
    /// From here on, a class is a struct or array in the entity's heap.
    pub const FIRST_OBJECT: u32 = 1 << 18;

    pub fn new(class: u32, spelling: usize) -> Self {
        Self(class as f32 + spelling as f32 / Self::SPELLINGS as f32)
    }

    pub fn of_object(index: usize) -> Self {
        Self((Self::FIRST_OBJECT as usize + index) as f32)
    }

    pub fn of_array(index: usize) -> Self {
        Self(Self::of_object(index).0 + 0.5)
    }

    /// A struct is an object whose tag has no fraction. Adding and subtracting a large number rounds
    /// the tag without a call to `floor`.
    #[inline(always)]
    pub fn is_struct(self) -> bool {
        const ROUNDER: f32 = (1 << 23) as f32;
        (self.0 >= Self::FIRST_OBJECT as f32) & ((self.0 + ROUNDER) - ROUNDER == self.0)
    }

    #[inline(always)]
    pub fn is_derived(self) -> bool {
        self.0.to_bits() == Self::DERIVED.0.to_bits()
    }

    #[inline(always)]
    pub fn is_unset(self) -> bool {
        self.0.to_bits() == Self::UNSET.0.to_bits()
    }

    /// Whether a derived number may take the value's place.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.is_derived() | self.is_unset()
    }

    /// The tag of a copy that a script has made, which is never derived.
    #[inline(always)]
    pub fn assigned(self) -> Self {
        Self(self.0 + 0.0)
    }

    #[inline(always)]
    pub fn class(self) -> u32 {
        self.0 as u32
    }

    pub fn spelling(self) -> usize {
        ((self.0 - self.class() as f32) * Self::SPELLINGS as f32) as usize
    }

    pub fn object(self) -> Option<usize> {
        self.class().checked_sub(Self::FIRST_OBJECT).map(|index| index as usize)
    }

    /// The lowest and highest tags of this class.
    pub fn class_bounds(self) -> [f32; 2] {
        [self.0.floor(), (self.0.floor() + 1.0).next_down()]
    }
}

impl Raw {
    pub const UNSET: Self = Self::tagged(Tag::UNSET);

    pub const fn number(number: f32) -> Self {
        Self { number, tag: Tag::NUMBER }
    }

    pub const fn tagged(tag: Tag) -> Self {
        Self { number: 0.0, tag }
    }

    /// A key that is equal for values that are equal in Molang.
    pub fn sort_key(self) -> (u32, u32) {
        (self.tag.class(), (self.number + 0.0).to_bits())
    }
}
