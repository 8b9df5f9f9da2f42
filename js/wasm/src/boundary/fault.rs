//! Why a request failed, which JavaScript throws as an error of the same kind.

use super::Data;

#[derive(Debug)]
pub enum Fault {
    Type(String),
    Range(String),
    Other(String),
    /// A callback asked for an object that the call round it is using.
    Busy,
}

pub type Result<T> = std::result::Result<T, Fault>;
pub type Answer = Result<Data>;

impl<E: std::error::Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::Other(error.to_string())
    }
}

impl Fault {
    /// Its number on the wire, where 0 is no fault, and its message.
    pub(super) fn into_parts(self) -> (u8, Data) {
        match self {
            Self::Type(message) => (1, message.into()),
            Self::Range(message) => (2, message.into()),
            Self::Other(message) => (3, message.into()),
            Self::Busy => {
                (4, "this object is in use by the call that made this callback; ask when that has ended".into())
            }
        }
    }
}

pub fn no_such_operation(name: &str) -> Answer {
    Err(Fault::Other(format!("this WebAssembly has no operation {name:?}; it is of another entry or version")))
}
