//! Turns a level's triangles into a walkable floor, for Wayfolk.
