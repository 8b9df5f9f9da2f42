//! A lazy box, for state that most agents of a large crowd never have.

use wayfolk_core::stored::Stored;
use wayfolk_core::way::{Reader, Writer};

/// It takes no room until it is first written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lazy<T>(Option<Box<T>>);

impl<T: Default> Lazy<T> {
    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.0.as_deref()
    }

    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut()
    }

    #[inline]
    pub fn or_default(&mut self) -> &mut T {
        self.0.get_or_insert_default()
    }
}

impl<T: Default + PartialEq> From<T> for Lazy<T> {
    fn from(value: T) -> Self {
        Self((value != T::default()).then(|| Box::new(value)))
    }
}

/// Whether it has taken its room does not show.
impl<T: Default + PartialEq + Stored> Stored for Lazy<T> {
    fn write(&self, out: &mut Writer) {
        let value = self.get().filter(|&value| *value != T::default());
        value.is_some().write(out);
        if let Some(value) = value {
            value.write(out);
        }
    }

    fn read(input: &mut Reader<'_>) -> Self {
        Self(Option::read(input).map(Box::new))
    }
}

/// Lets a list hold this many in all, with none to spare.
pub(crate) fn make_room<T>(list: &mut Vec<T>, room: usize) {
    list.reserve_exact(room.saturating_sub(list.len()));
}
