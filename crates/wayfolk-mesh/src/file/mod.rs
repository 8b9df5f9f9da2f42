//! A navmesh's sections of the `.way` file. `docs/way-file.md` gives the layout.
//!
//! Loading checks everything that the queries rely on, so no file can make one panic or hang.

mod read;
mod write;
