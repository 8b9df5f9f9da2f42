//! Navmeshes, their files and their queries, for Wayfolk.
