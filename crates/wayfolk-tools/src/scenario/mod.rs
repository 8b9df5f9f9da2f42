//! Scenario files: a map, the agents on it, and what happens when.

mod areas;
mod built_map;
mod cells;
mod changes;
mod door_keys;
mod editor;
mod fields;
mod groups;
mod inputs;
mod marks;
mod orders;
mod platforms;
mod prop_defs;
mod props;
mod requirements;
mod running;
mod set_up;
mod shapes;
mod source;
mod spawning;
mod spec;
mod stand_ins;
mod teams;
mod tiles;
mod timeline;
mod tree_check;

pub use self::built_map::BuiltMap;
pub use self::running::Scenario;
pub use self::spawning::Actor;
pub use self::tree_check::TreeCheck;
