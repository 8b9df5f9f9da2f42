//! Other programs' file formats, for Wayfolk.
