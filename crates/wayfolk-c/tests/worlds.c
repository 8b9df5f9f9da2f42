// Poses, events, crowds and snapshots.

#include "test.h"

static void poses_are_kept_up_to_date_in_place(WayfolkMapId map) {
    WayfolkWorldId world = world_on(map);
    WayfolkAgentId walker = spawn_at(world, 0, 0), other = spawn_at(world, 5, 5);
    WayfolkPoses poses;
    OK(wayfolk_world_poses(world, &poses));
    EXPECT(poses.generations.count == 2 && poses.positions.count == 6);
    send_to(world, walker, 4, 0);
    play(world, 10);
    CLOSE(poses.positions.data[3 * walker.index], 2, 1e-3);
    CLOSE(poses.velocities.data[3 * walker.index], 2, 1e-3);
    CLOSE(poses.headings.data[walker.index], acos(0), 1e-3);

    int arrivals = 0;
    for (int step = 0; step < 20; step++) {
        play(world, 1);
        WayfolkSliceEvent events;
        OK(wayfolk_world_events(world, NULL, &events));
        for (size_t i = 0; i < events.count; i++) {
            arrivals += events.data[i].kind == WAYFOLK_EVENT_KIND_ARRIVED && events.data[i].agent.index == walker.index;
        }
    }
    EXPECT(arrivals == 1 && poses.velocities.data[3 * walker.index] == 0);

    OK(wayfolk_agent_set_position(world, other, AT(-3, 2)));
    EXPECT(poses.exact_positions.data[3 * other.index] == -3);
    OK(wayfolk_world_despawn(world, other));
    EXPECT(isnan(poses.positions.data[3 * other.index]) && poses.generations.data[other.index] == UINT32_MAX);

    WayfolkShape shape = pillar(4, 0, 1);
    WayfolkNumber volume;
    OK(wayfolk_navmesh_add_obstacle(map, &shape, &volume));
    play(world, 1);
    EXPECT(hypot(poses.positions.data[3 * walker.index] - 4, poses.positions.data[3 * walker.index + 2]) > 1);
    OK(wayfolk_navmesh_remove_volume(map, volume));
    OK(wayfolk_world_destroy(world));
}

static void a_stuck_agent_is_explained_drawn_and_recorded(WayfolkMapId map) {
    WayfolkShape shape = pillar(4, 0, 1);
    WayfolkNumber volume;
    OK(wayfolk_navmesh_add_obstacle(map, &shape, &volume));
    WayfolkWorldId world = world_on(map);
    OK(wayfolk_world_record(world, "Playtest", (WayfolkSliceLevelObject){0}));
    WayfolkAgentId agent = spawn_at(world, 0, 0);
    OK(wayfolk_agent_set_name(world, agent, "Edda"));
    OK(wayfolk_world_name_volume(world, volume, "cart"));
    send_to(world, agent, 4, 0);
    play(world, 50);

    WayfolkWhy why;
    OK(wayfolk_agent_why(world, agent, NULL, &why));
    EXPECT(why.is_stuck && strstr(why.sentence, "Edda") && strstr(why.sentence, "\"cart\""));
    WayfolkSliceDrawnPart parts;
    OK(wayfolk_world_draw(world, (WayfolkOptionalAgentId){0}, NULL, NULL, &parts));
    int named = 0;
    for (size_t i = 0; i < parts.count; i++) {
        named += parts.data[i].kind == WAYFOLK_PART_KIND_OBSTACLE && !strcmp(parts.data[i].name, "cart");
    }
    EXPECT(named == 1);
    WayfolkText page;
    OK(wayfolk_world_recording(world, NULL, &page));
    EXPECT(strstr(page, "Playtest") && strstr(page, "Edda has come as near"));
    OK(wayfolk_navmesh_remove_volume(map, volume));
    OK(wayfolk_world_destroy(world));
}

static void a_squad_marches_and_a_query_finds_a_hidden_place(WayfolkMapId map) {
    WayfolkShape shape = pillar(0, 6, 1.5);
    WayfolkNumber volume;
    OK(wayfolk_navmesh_add_obstacle(map, &shape, &volume));
    WayfolkWorldId world = world_on(map);
    WayfolkAgentId pair[] = {spawn_at(world, -6, 0), spawn_at(world, -8, 0)};
    WayfolkOrder order = {.kind = WAYFOLK_ORDER_KIND_GO_TO, .formation = WAYFOLK_FORMATION_LINE};
    WAYFOLK_ASSIGN(order.point, AT(5, 0));
    uint64_t number;
    for (int i = 0; i < 2; i++) {
        OK(wayfolk_agent_order(world, pair[i], &order, &number));
    }
    play(world, 150);
    CLOSE(position_of(world, pair[0]).x, 5, 0.1);
    CLOSE(fabs(position_of(world, pair[0]).z - position_of(world, pair[1]).z), 1.2, 0.1);

    WayfolkPlaceQuery query = {.among = WAYFOLK_PLACE_SOURCE_COVER};
    WAYFOLK_ASSIGN(query.range, 12);
    WAYFOLK_ASSIGN(query.hidden_from.point, AT(0, -8));
    WayfolkOptionalCandidate best;
    OK(wayfolk_agent_find_place(world, pair[0], &query, &best));
    EXPECT(best.is_set && best.value.point.z > 6 && fabs(best.value.point.x) < 2.5);
    WayfolkOptionalClaim claim;
    OK(wayfolk_agent_claim(world, pair[0], "bench", true, &claim));
    EXPECT(!claim.is_set);
    OK(wayfolk_navmesh_remove_volume(map, volume));
    OK(wayfolk_world_destroy(world));
}

static void a_crowd_passes_without_overlap(WayfolkMapId map) {
    WayfolkWorldId world = world_on(map);
    WayfolkAgentDef def = wayfolk_default_agent_def();
    def.avoid = WAYFOLK_AVOIDANCE_CROWD;
    WAYFOLK_ASSIGN(def.radius, 0.5);
    WayfolkAgentId agents[2];
    for (int i = 0; i < 2; i++) {
        def.position = AT(i ? 4 : -4, 0);
        OK(wayfolk_world_spawn(world, &def, &agents[i]));
        send_to(world, agents[i], -def.position.x, 0);
    }
    for (int step = 0; step < 100; step++) {
        play(world, 1);
        WayfolkVec3 a = position_of(world, agents[0]), b = position_of(world, agents[1]);
        EXPECT(hypot(a.x - b.x, a.z - b.z) > 0.95);
    }
    CLOSE(position_of(world, agents[0]).x, 4, 0.2);
    OK(wayfolk_world_destroy(world));
}

static void another_world_goes_on_from_a_snapshot(void) {
    WayfolkMapId map = bake_floor(), other_map = bake_floor();
    WayfolkWorldId world = world_on(map), other = world_on(other_map);
    WayfolkAgentId agent = spawn_at(world, -8, 0);
    WayfolkShape shape = pillar(0, 0, 3);
    OK(wayfolk_navmesh_add_obstacle(map, &shape, &(WayfolkNumber){0}));
    send_to(world, agent, 8, 0);
    play(world, 20);

    WayfolkSliceU8 snapshot, attachment;
    OK(wayfolk_world_snapshot(world, bytes_of("score"), NULL, &snapshot));
    OK(wayfolk_world_restore(other, snapshot, (WayfolkSliceBoundTreeId){0}));
    OK(wayfolk_snapshot_attachment(snapshot, NULL, &attachment));
    EXPECT(attachment.count == 5 && memcmp(attachment.data, "score", 5) == 0);
    EXPECT(length_across(other_map) > 17);
    play(world, 20);
    EXPECT(hash_of(world) != hash_of(other));
    play(other, 20);
    EXPECT(hash_of(world) == hash_of(other) && position_of(world, agent).x == position_of(other, agent).x);

    OK(wayfolk_world_destroy(world));
    OK(wayfolk_world_destroy(other));
    OK(wayfolk_map_destroy(map));
    OK(wayfolk_map_destroy(other_map));
}

static void a_world_outlives_the_id_of_its_map(WayfolkMapId map) {
    WayfolkWorldId world = world_on(map);
    OK(wayfolk_map_destroy(map));
    WayfolkAgentId agent = spawn_at(world, 2, 2);
    send_to(world, agent, 6, 2);
    play(world, 30);
    CLOSE(position_of(world, agent).x, 6, 1e-3);
    OK(wayfolk_world_destroy(world));
}

static void a_platform_carries_a_rider_and_a_flier_hovers(WayfolkMapId map) {
    WayfolkWorldId world = world_on(map);
    WayfolkPlatformPose pose = wayfolk_default_platform_pose();
    pose.position = (WayfolkVec3){100, 0, 0};
    WayfolkPlatformDef def = wayfolk_default_platform_def();
    def.stops = (WayfolkSlicePlatformPose){&pose, 1};
    WayfolkNumber raft;
    OK(wayfolk_world_add_platform(world, map, &def, &raft));
    WayfolkAgentDef walker = wayfolk_default_agent_def();
    walker.position = (WayfolkPoint){102, 1, 0};
    WayfolkAgentId rider, bird;
    OK(wayfolk_world_spawn(world, &walker, &rider));

    WayfolkMapId air;
    OK(wayfolk_airspace_build(FLOOR, NULL, &air));
    OK(wayfolk_world_set_airspace(world, air));
    WayfolkAgentDef flier = wayfolk_default_agent_def();
    flier.position = (WayfolkPoint){0, 2, 0};
    flier.flies = true;
    OK(wayfolk_world_spawn(world, &flier, &bird));
    WayfolkFlight flight;
    OK(wayfolk_airspace_find_path(air, flier.position, (WayfolkVec3){3, 6, 0}, NULL, NULL, &flight));
    CLOSE(flight.length, 5, 1e-9);

    pose.position.y = 3;
    OK(wayfolk_world_move_platform(world, raft, &pose));
    play(world, 1);
    WayfolkPlatformStatus status;
    OK(wayfolk_world_platform_status(world, raft, NULL, &status));
    EXPECT(status.riders == 1 && position_of(world, bird).y == 2);
    CLOSE(position_of(world, rider).y, 4, 1e-3);
    FAILS(FAILED, "platform", wayfolk_world_close_platform(world, raft + 1, true));
    OK(wayfolk_map_destroy(air));
    OK(wayfolk_world_destroy(world));
}

void test_worlds(void) {
    WayfolkMapId map = bake_floor(), surface;
    poses_are_kept_up_to_date_in_place(map);
    a_stuck_agent_is_explained_drawn_and_recorded(map);
    a_squad_marches_and_a_query_finds_a_hidden_place(map);
    a_crowd_passes_without_overlap(map);
    a_platform_carries_a_rider_and_a_flier_hovers(map);
    another_world_goes_on_from_a_snapshot();
    a_world_outlives_the_id_of_its_map(map);
    a_world_outlives_the_id_of_its_map(open_grid());
    OK(wayfolk_surface_build(FLOOR, NULL, &surface));
    a_world_outlives_the_id_of_its_map(surface);
}
