//! Puts tiles into a view and takes them out. The work follows those tiles and their neighbours, not the whole view.

use std::ops::Range;

use super::{
    Corner, DEPENDS_ON_FILTER, DirectedLink, Edge, EdgeData, GroundKind, HalfEdge, Member, Part, Poly, PolyData,
    Polygons, Sector, ViewTile, ViewTileData,
};
use crate::box_index::BoxIndex;
use crate::floor::Floor;
use crate::islands::PartNode;
use crate::lattice::Bounds;
use crate::{NONE, OPTIMIZE_FOR_SPEED};

fn shifted(number: u32, by: u32) -> u32 {
    if number == NONE { NONE } else { number + by }
}

impl Polygons {
    /// Fills an empty slot. [`join_tiles`](Self::join_tiles) and then [`set_links`](Self::set_links) must follow.
    ///
    /// If `data` has no `face_sheets`, the slot keeps the sheets that it last had, so an edit does not go through the
    /// faces.
    pub fn insert(&mut self, floor: &Floor, slot: u32, data: ViewTileData, uncarved: Option<ViewTileData>) {
        debug_assert!(self.tiles.get(slot as usize).is_none_or(|tile| tile.polygons.is_empty()), "the slot is empty");
        debug_assert!(
            data.polygons.last().map_or(0, |last| last.end as usize) == data.edges.len(),
            "each edge has a polygon"
        );
        let polygons = self.polys.take(data.polygons.len(), Poly::default());
        let edges = self.edges.take(data.edges.len(), Edge::default());
        self.owners.resize(self.edges.len(), NONE);
        self.corners.resize(self.edges.len(), Corner::default());
        while self.tiles.len() < floor.tiles.len() {
            self.tiles.push(ViewTile::default());
        }
        let faces = floor.tile(slot).faces.clone();
        self.set_sheets(floor, faces.clone(), &data.face_sheets);

        // Copy the polygons and then the edges, turning the tile's own numbers into the view's.
        let mut boxes = Vec::with_capacity(polygons.len());
        let mut first = 0;
        for (polygon, &PolyData { end, sheet, kind }) in polygons.clone().zip(&data.polygons) {
            boxes.push(Bounds::of(data.edges[first as usize..end as usize].iter().map(|edge| edge.from)));
            let own = edges.start + first..edges.start + end;
            self.owners[own.start as usize..own.end as usize].fill(polygon);
            self.polys[polygon as usize] = Poly {
                first: own.start,
                end: own.end,
                sheet: faces.start + sheet,
                flat_height: self.sheet_heights.get((faces.start + sheet) as usize).copied().unwrap_or(f32::NAN),
                tile: slot,
                part: NONE,
                dead_end_exit: NONE,
                has_links: false,
                area: data.kinds[kind as usize].area,
                has_volumes: !data.kinds[kind as usize].volumes.is_empty(),
            };
            first = end;
        }
        let kind_of = |polygon: u32| data.polygons[(polygon - polygons.start) as usize].kind;
        for (edge, &EdgeData { from, twin }) in edges.clone().zip(&data.edges) {
            let twin = shifted(twin, edges.start);
            let neighbor = self.owners.get(twin as usize).copied().unwrap_or(NONE);
            let is_border =
                data.kinds.len() > 1 && twin != NONE && kind_of(neighbor) != kind_of(self.owners[edge as usize]);
            self.edges[edge as usize] =
                Edge { from: from.as_dvec2(), twin, neighbor, corner: NONE, into_dead_end: false, is_border };
        }

        // Flood-fill the polygons into parts.
        let mut parts = Vec::new();
        for seed in polygons.clone() {
            if self.poly(seed).part == NONE {
                parts.push(self.flood_part(seed, parts.len() as u32, data.kinds[kind_of(seed) as usize].clone()));
            }
        }
        #[cfg(feature = "accelerators")]
        let fingerprints = {
            let fingerprint = |data: &ViewTileData| data.fingerprint(floor.tile(slot).coordinates);
            let carved = fingerprint(&data);
            let uncarved = uncarved.as_ref().map_or(carved, fingerprint);
            self.fingerprints = super::Fingerprints {
                carved: self.fingerprints.carved.wrapping_add(carved),
                uncarved: self.fingerprints.uncarved.wrapping_add(uncarved),
            };
            super::Fingerprints { carved, uncarved }
        };
        self.tiles[slot as usize] = ViewTile {
            polygons,
            edges,
            index: BoxIndex::new(boxes),
            parts,
            portals: data.portals,
            links: Vec::new(),
            uncarved,

            #[cfg(feature = "accelerators")]
            fingerprints,
        };
        self.mark_inner_corners(slot);
        #[cfg(feature = "accelerators")]
        self.measure_walls(floor, slot);
    }

    /// Gives each of a tile's faces its sheet, and finds which sheets are flat.
    fn set_sheets(&mut self, floor: &Floor, faces: Range<u32>, face_sheets: &[u32]) {
        self.face_sheets.resize(floor.faces.len(), NONE);
        self.sheet_heights.resize(floor.faces.len(), f32::NAN);
        for (face, &sheet) in faces.clone().zip(face_sheets) {
            let sheet = shifted(sheet, faces.start);
            self.face_sheets[face as usize] = sheet;
            self.sheet_heights[face as usize] = f32::NAN;
            // A sheet is named by its first face, which sets the height that the others must match.
            if let Some(flat_height) = self.sheet_heights.get_mut(sheet as usize) {
                let height = if face == sheet { floor.corners(face)[0].y } else { *flat_height };
                let is_flat = floor.corners(face).iter().all(|corner| corner.y.to_bits() == height.to_bits());
                *flat_height = if is_flat { height } else { f32::NAN };
            }
        }
    }

    fn mark_inner_corners(&mut self, slot: u32) {
        // The ends of tile portals are marked once those are joined, so they can be skipped here.
        if OPTIMIZE_FOR_SPEED {
            let tile = &self.tiles[slot as usize];
            for portal in &tile.portals {
                self.edges[(tile.edges.start + portal.edge) as usize].corner = DEPENDS_ON_FILTER;
            }
        }
        for edge in self.tile(slot).edges.clone() {
            // A vertex that is marked already was reached from another of its edges.
            let own = self.edge(edge);
            if (!own.is_joined() || own.is_border) && (!OPTIMIZE_FOR_SPEED || own.corner == NONE) {
                self.mark_corner(HalfEdge { polygon: self.owners[edge as usize], edge });
            }
        }
    }

    /// Stores the height of each wall's first vertex on sloping ground, which spares a lookup at each turn of a path.
    #[cfg(feature = "accelerators")]
    fn measure_walls(&mut self, floor: &Floor, slot: u32) {
        self.wall_heights.resize(self.edges.len(), f32::NAN);
        let Range { start, end } = self.tile(slot).edges;
        self.wall_heights[start as usize..end as usize].fill(f32::NAN);
        for polygon in self.tile(slot).polygons.clone() {
            let Poly { first, end, sheet, flat_height, .. } = *self.poly(polygon);
            if flat_height.is_nan() {
                for edge in (first as usize..end as usize).filter(|&edge| !self.edges[edge].is_joined()) {
                    let is_on_sheet = |face: u32| self.face_sheets[face as usize] == sheet;
                    self.wall_heights[edge] = floor.ground(slot, self.edges[edge].from, is_on_sheet).y as f32;
                }
            }
        }
    }

    /// A tile as [`insert`](Self::insert) would take it.
    pub fn tile_data(&self, floor: &Floor, slot: u32) -> ViewTileData {
        let tile = self.tile(slot);
        let faces = &floor.tile(slot).faces;
        let local = |number: u32, range: &Range<u32>| if range.contains(&number) { number - range.start } else { NONE };
        let mut data = ViewTileData { portals: tile.portals.clone(), ..ViewTileData::default() };
        data.face_sheets.extend(faces.clone().map(|face| local(self.face_sheets[face as usize], faces)));
        data.polygons.reserve_exact(tile.polygons.len());
        for polygon in tile.polygons.clone() {
            let poly = self.poly(polygon);
            let kind = data.number_of(self.kind(polygon));
            data.polygons.push(PolyData { end: poly.end - tile.edges.start, sheet: poly.sheet - faces.start, kind });
        }
        let edges = self.edges[tile.edges.start as usize..tile.edges.end as usize].iter();
        data.edges
            .extend(edges.map(|edge| EdgeData { from: edge.from.as_ivec2(), twin: local(edge.twin, &tile.edges) }));
        data
    }

    /// Gives `part` to the polygons that `seed` reaches without crossing a border.
    fn flood_part(&mut self, seed: u32, part: u32, kind: GroundKind) -> Part {
        let mut members = vec![Member { polygon: seed, area_so_far: 0.0 }];
        let mut borders = Vec::new();
        let mut done = 0;
        let mut area = 0.0;
        self.polys[seed as usize].part = part;
        while let Some(&Member { polygon, .. }) = members.get(done) {
            area += self.area(polygon);
            members[done].area_so_far = area;
            for edge in self.poly(polygon).first..self.poly(polygon).end {
                let Edge { neighbor, is_border, .. } = *self.edge(edge);
                if is_border {
                    borders.push(edge);
                } else if neighbor != NONE && self.poly(neighbor).part == NONE {
                    self.polys[neighbor as usize].part = part;
                    members.push(Member { polygon: neighbor, area_so_far: 0.0 });
                }
            }
            done += 1;
        }
        Part { kind, members, borders }
    }

    /// Empties a slot whose tile leaves the floor. [`join_tiles`](Self::join_tiles) must follow.
    #[cfg(feature = "build")]
    pub fn forget(&mut self, slot: u32) {
        self.remove(slot);
        self.islands.set(slot, Vec::new());
    }

    /// Empties a slot, to be filled again.
    #[cfg(feature = "build")]
    pub fn remove(&mut self, slot: u32) {
        if slot as usize >= self.tiles.len() {
            return;
        }
        let tile = std::mem::take(&mut self.tiles[slot as usize]);
        self.link_count -= tile.links.len();
        self.fingerprints.carved = self.fingerprints.carved.wrapping_sub(tile.fingerprints.carved);
        self.fingerprints.uncarved = self.fingerprints.uncarved.wrapping_sub(tile.fingerprints.uncarved);
        for portal in tile.portals {
            let twin = self.edge(tile.edges.start + portal.edge).twin;
            if let Some(twin) = self.edges.get_mut(twin as usize) {
                (twin.twin, twin.neighbor, twin.is_border) = (NONE, NONE, false);
            }
        }
        self.polys[tile.polygons.start as usize..tile.polygons.end as usize].fill(Poly::default());
        self.polys.give_back(tile.polygons);
        self.edges.give_back(tile.edges);
    }

    /// Joins the tiles that were `inserted` to their neighbours. `beside` holds the other tiles that border on one that
    /// was inserted or removed.
    pub fn join_tiles(&mut self, floor: &Floor, inserted: &[u32], beside: &[u32]) {
        for &slot in inserted {
            self.join_portals(floor, slot);
        }
        for (position, &slot) in inserted.iter().chain(beside).enumerate() {
            let mut nodes = vec![PartNode::default(); self.tile(slot).parts.len()];
            for portal in 0..self.tile(slot).portals.len() {
                let half_edge = self.half_edge(slot, self.tile(slot).portals[portal].edge);
                let poly = *self.poly(half_edge.polygon);
                let edge = *self.edge(half_edge.edge);
                if edge.is_joined() {
                    nodes[poly.part as usize].join(self.part_of(edge.neighbor));
                }
                // The fans at the portal's two ends have changed if its tile is new, or if the tile beyond has gone.
                if position < inserted.len() || !edge.is_joined() {
                    self.mark_corner(half_edge);
                    self.mark_corner(HalfEdge { edge: poly.next(half_edge.edge), ..half_edge });
                }
            }
            self.join_parts(slot, &mut nodes);
            self.islands.set(slot, nodes);
        }
        self.islands.relabel(&floor.order);
    }

    /// Joins the nodes of a tile's parts that border on each other.
    fn join_parts(&self, slot: u32, nodes: &mut [PartNode]) {
        // A part may border on thousands. So each remembers the last part that was joined to it, and no list is
        // searched.
        let mut joined_to = if OPTIMIZE_FOR_SPEED { vec![NONE; nodes.len()] } else { Vec::new() };
        for (number, (node, part)) in (0..).zip(nodes.iter_mut().zip(&self.tile(slot).parts)) {
            for &edge in &part.borders {
                let other = self.part_of(self.edge(edge).neighbor);
                if !OPTIMIZE_FOR_SPEED {
                    node.join(other);
                } else if std::mem::replace(&mut joined_to[other.part as usize], number) != number {
                    node.joins.push(other);
                }
            }
        }
    }

    /// Joins each of a tile's portals to the one in the next tile that lies on the same seam and has the same ends.
    fn join_portals(&mut self, floor: &Floor, slot: u32) {
        for position in 0..self.tile(slot).portals.len() {
            let portal = self.tile(slot).portals[position];
            let own = self.half_edge(slot, portal.edge);
            let seam = floor.twin(3 * floor.tile(slot).faces.start + portal.seam);
            let Some(face) = floor.faces.get(seam as usize / 3).filter(|face| face.tile != slot) else { continue };
            let seam = seam - 3 * floor.tile(face.tile).faces.start;
            let Sector { vertex: from, right: along, .. } = self.sector(own);
            let theirs = &self.tile(face.tile).portals;
            let theirs = theirs[theirs.partition_point(|other| other.seam < seam)..].iter();
            let is_partner = |&other: &HalfEdge| {
                let Sector { vertex: start, right: back, .. } = self.sector(other);
                start == from + along && back == -along && !self.edge(other.edge).is_joined()
            };
            let mut candidates =
                theirs.take_while(|other| other.seam == seam).map(|other| self.half_edge(face.tile, other.edge));
            if let Some(other) = candidates.find(is_partner).filter(|_| !self.edge(own.edge).is_joined()) {
                let is_border = self.kind(own.polygon) != self.kind(other.polygon);
                for (half_edge, across) in [(own, other), (other, own)] {
                    let edge = &mut self.edges[half_edge.edge as usize];
                    edge.twin = across.edge;
                    edge.neighbor = across.polygon;
                    edge.is_border = is_border;
                }
            }
        }
    }

    /// Replaces the links that leave from a tile, and finds its dead ends.
    pub fn set_links(&mut self, slot: u32, links: Vec<DirectedLink>) {
        debug_assert!(links.iter().all(|link| self.poly(link.from.polygon).tile == slot), "they leave from this tile");
        let tile = &mut self.tiles[slot as usize];
        self.link_count = self.link_count + links.len() - tile.links.len();
        // The old dead ends are forgotten first, since a link is a way out of one.
        for poly in &mut self.polys[tile.polygons.start as usize..tile.polygons.end as usize] {
            if poly.dead_end_exit != NONE {
                let exit = self.edges[poly.first as usize..poly.end as usize]
                    .iter()
                    .find(|edge| edge.neighbor == poly.dead_end_exit);
                if let Some(&Edge { twin, .. }) = exit {
                    self.edges[twin as usize].into_dead_end = false;
                }
            }
            poly.has_links = false;
            poly.dead_end_exit = NONE;
        }
        for link in &links {
            self.polys[link.from.polygon as usize].has_links = true;
        }
        tile.links = links;
        self.find_dead_ends(slot);
    }

    /// Finds dead ends by peeling: a polygon with only one neighbour left is a dead end, and is then ignored. No
    /// shortest path enters one unless it ends there. A polygon that leads out of the tile or to a link is never
    /// peeled.
    fn find_dead_ends(&mut self, slot: u32) {
        let polygons = self.tile(slot).polygons.clone();
        let mut stays = vec![false; polygons.len()];
        for portal in &self.tile(slot).portals {
            stays[(self.half_edge(slot, portal.edge).polygon - polygons.start) as usize] = true;
        }
        for mut polygon in polygons.clone() {
            while self.poly(polygon).dead_end_exit == NONE
                && !self.poly(polygon).has_links
                && !stays[(polygon - polygons.start) as usize]
            {
                let mut exits = self.edges_of(polygon).iter().filter(|edge| edge.is_joined() && !edge.into_dead_end);
                let (Some(&exit), None) = (exits.next(), exits.next()) else { break };
                self.polys[polygon as usize].dead_end_exit = exit.neighbor;
                self.edges[exit.twin as usize].into_dead_end = true;
                polygon = exit.neighbor;
            }
        }
    }
}
