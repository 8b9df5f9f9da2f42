//! What a unit of walking costs in each area, under a view's filter.

use wayfolk_core::math::min;

use crate::polygons::Exit;
use crate::view::View;

impl View<'_> {
    pub(super) fn area_price(&self, area: u8) -> f64 {
        let own = self.filter.costs().iter().find(|entry| entry.0 == area);
        own.map_or_else(|| self.mesh.area(area).cost, |entry| entry.1).into()
    }

    pub(super) fn price(&self, polygon: u32) -> f64 {
        self.area_price(self.polygons.kind(polygon).area)
    }

    pub(super) fn link_cost(&self, exit: &Exit) -> f64 {
        exit.cost * self.link_area(exit.link).map_or(1.0, |area| self.area_price(area))
    }

    /// The least price of any area that it admits; none if all are 1.
    pub(super) fn least_price(&self) -> Option<f64> {
        let areas = self.mesh.fixtures.areas.iter().map(|entry| entry.0);
        let areas = areas.chain(self.filter.costs().iter().map(|entry| entry.0)).filter(|&area| self.admits_area(area));
        let prices = areas.map(|area| self.area_price(area)).filter(|&price| price != 1.0);
        prices.reduce(min).map(|least| min(least, 1.0))
    }
}
