//! How the pieces are written and read.

use std::fmt;

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::{Exact, Finite, List, Time};
use crate::time::Seconds;

/// What comes before the hexadecimal bits of a NaN.
const NAN: &str = "nan:";

impl Serialize for Exact<f32> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (number, bits) = (self.0, self.0.to_bits());
        if !to.is_human_readable() {
            to.serialize_u32(bits.reverse_bits())
        } else if number.is_nan() {
            to.collect_str(&format_args!("{NAN}{bits:08x}"))
        } else if number.is_infinite() || bits == (-0.0_f32).to_bits() {
            to.collect_str(&number)
        } else {
            // With all its digits, it survives a reader that is wrong in the last place of an `f64`.
            to.serialize_f64(number.into())
        }
    }
}

impl<'de> Deserialize<'de> for Exact<f32> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if from.is_human_readable() {
            return from.deserialize_any(NumberOrText).map(Self);
        }
        u32::deserialize(from).map(|bits| Self(f32::from_bits(bits.reverse_bits())))
    }
}

struct NumberOrText;

impl Visitor<'_> for NumberOrText {
    type Value = f32;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or a text such as `inf`, `-0` or `nan:7fc00000`")
    }

    fn visit_f64<E>(self, number: f64) -> Result<f32, E> {
        Ok(number as f32)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f32, E> {
        Ok(number as f32)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f32, E> {
        Ok(number as f32)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f32, E> {
        let number = match text.strip_prefix(NAN) {
            Some(bits) => u32::from_str_radix(bits, 16).ok().map(f32::from_bits),
            None => text.parse().ok(),
        };
        number.ok_or_else(|| E::invalid_value(Unexpected::Other("another text"), &self))
    }
}

/// JSON's readers round numbers of 64 bits, so these are texts there.
impl Serialize for Exact<f64> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if !to.is_human_readable() {
            to.serialize_u64(self.0.to_bits().reverse_bits())
        } else if self.0.is_nan() {
            to.collect_str(&format_args!("{NAN}{:016x}", self.0.to_bits()))
        } else {
            to.collect_str(&format_args!("{:?}", self.0))
        }
    }
}

impl<'de> Deserialize<'de> for Exact<f64> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if !from.is_human_readable() {
            return u64::deserialize(from).map(|bits| Self(f64::from_bits(bits.reverse_bits())));
        }
        let text = String::deserialize(from)?;
        let number = match text.strip_prefix(NAN) {
            Some(bits) => u64::from_str_radix(bits, 16).ok().map(f64::from_bits),
            None => text.parse().ok(),
        };
        number.map(Self).ok_or_else(|| de::Error::custom("expected the text of a number"))
    }
}

impl Serialize for Exact<u64> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() { to.collect_str(&self.0) } else { to.serialize_u64(self.0) }
    }
}

impl<'de> Deserialize<'de> for Exact<u64> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if !from.is_human_readable() {
            return u64::deserialize(from).map(Self);
        }
        String::deserialize(from)?.parse().map(Self).map_err(de::Error::custom)
    }
}

impl Serialize for Finite {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Exact(self.0).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Finite {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let Exact::<f32>(number) = Exact::deserialize(from)?;
        let refuse = || de::Error::invalid_value(Unexpected::Float(number.into()), &"a finite one");
        number.is_finite().then_some(Self(number)).ok_or_else(refuse)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Exact(self.0.to_stored()).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let Exact::<f64>(units) = Exact::deserialize(from)?;
        let time = Seconds::from_stored(units);
        let expected = &"a time that is finite and not negative";
        let refuse = || de::Error::invalid_value(Unexpected::Float(units), expected);
        (time.is_valid_step() && time.as_f32().is_finite()).then_some(Self(time)).ok_or_else(refuse)
    }
}

impl<T: Serialize, const MAX: usize> Serialize for List<T, MAX> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        check_length(self.len(), MAX).map_err(ser::Error::custom)?;
        self.0.serialize(to)
    }
}

impl<'de, T: Deserialize<'de>, const MAX: usize> Deserialize<'de> for List<T, MAX> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let items = Vec::deserialize(from)?;
        check_length(items.len(), MAX).map_err(de::Error::custom)?;
        Ok(Self(items))
    }
}

fn check_length(length: usize, most: usize) -> Result<(), String> {
    if length <= most {
        return Ok(());
    }
    Err(format!("this list holds at most {most} items, but has {length}"))
}
