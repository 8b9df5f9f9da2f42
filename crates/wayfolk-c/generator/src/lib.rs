//! Reads the C library's Rust source, and writes its entry points, its TypeScript and its C#.
//!
//! The library is written as safe Rust. In any of its modules but `boundary`:
//!
//! - A `pub fn` is exported. `&T` is a pointer, `&mut Out` is the buffer, and the result comes back through a last
//!   pointer.
//! - A `pub struct` with `Default` is a *definition*: it has a function for its defaults, and a pointer to one may be
//!   null. A field whose doc begins with "Required." has no default.
//! - `#[doc(alias = "…")]` gives a variant or a field another name in JavaScript.

mod api;
mod csharp;
mod entry_points;
mod layout;
mod marshalling;
mod parts;
mod typescript;

pub use api::Api;
pub use csharp::csharp;
pub use entry_points::entry_points;
pub use parts::{PARTS, Part, RUNTIME_EXPORTS, TOOLS};
pub use typescript::typescript;
