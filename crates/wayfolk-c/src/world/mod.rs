//! Many agents on one map, stepped together.

pub(crate) mod access;
pub(crate) mod agent_changes;
pub(crate) mod agent_queries;
pub(crate) mod claims;
pub(crate) mod events;
pub(crate) mod leaves;
pub(crate) mod places;
pub(crate) mod platforms;
pub(crate) mod poses;
pub(crate) mod snapshots;
pub(crate) mod whole;
