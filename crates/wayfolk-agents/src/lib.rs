//! Agents, orders and the world that steps them, for Wayfolk.
