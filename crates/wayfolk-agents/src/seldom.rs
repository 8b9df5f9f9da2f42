//! State that most agents of a large crowd never have, and that takes no room until it is first written.

use wayfolk_core::stored::Stored;
use wayfolk_core::way::{Reader, Writer};

#[derive(Clone, Debug, Default)]
pub(crate) struct Seldom<T>(Option<Box<T>>);

impl<T: Copy + Default> Seldom<T> {
    pub fn get(&self) -> T {
        self.0.as_deref().copied().unwrap_or_default()
    }

    pub fn to_mut(&mut self) -> &mut T {
        self.0.get_or_insert_default()
    }

    pub fn is_present(&self) -> bool {
        self.0.is_some()
    }

    pub fn if_present(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut()
    }
}

/// Whether it has taken its room does not show.
impl<T: Copy + Default + PartialEq + Stored> Stored for Seldom<T> {
    fn write(&self, out: &mut Writer) {
        self.get().write(out);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        Self(Some(T::read(input)).filter(|value| *value != T::default()).map(Box::new))
    }
}
