//! Behaviour trees and MDSL, for Wayfolk.
