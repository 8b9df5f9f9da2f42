// What the host's leaves may do in the middle of a step.

#include "test.h"

typedef struct Scene {
    WayfolkMapId map;
    WayfolkWorldId world;
    WayfolkAgentId actor, other, spawned;
    int calls, halts;
} Scene;

typedef bool Function(void *context, const WayfolkLeafCall *call, WayfolkLeafResult *result);

static const char ONCE[] = "root { sequence { action [Act, $friend, \"hello\"] wait } }";

static void begin(Scene *scene, const char *tree, Function *act) {
    *scene = (Scene){.map = bake_floor()};
    scene->world = world_on(scene->map);
    scene->actor = spawn_at(scene->world, -5, 5);
    scene->other = spawn_at(scene->world, -8, 0);
    WayfolkValue friend = {.kind = WAYFOLK_VALUE_KIND_AGENT, .agent = scene->other};
    OK(wayfolk_agent_set(scene->world, scene->actor, "friend", friend));
    give_tree(scene->world, scene->actor, tree, (WayfolkLeaf){"Act", {act, scene}});
}

static void end(Scene *scene, int calls) {
    EXPECT(scene->calls == calls);
    OK(wayfolk_world_destroy(scene->world));
    OK(wayfolk_map_destroy(scene->map));
}

static bool succeed(Scene *scene, WayfolkLeafResult *result) {
    scene->calls++;
    result->state = WAYFOLK_NODE_STATE_SUCCEEDED;
    return true;
}

static bool exists(WayfolkWorldId world, WayfolkAgentId agent) {
    bool is_there;
    OK(wayfolk_agent_exists(world, agent, &is_there));
    return is_there;
}

static bool greet(void *context, const WayfolkLeafCall *call, WayfolkLeafResult *result) {
    EXPECT(call->role == WAYFOLK_CALL_ROLE_ACTION && call->is_starting && call->arguments.count == 2);
    WayfolkAgentId friend = call->arguments.data[0].agent;
    EXPECT(position_of(call->world, friend).x == -8);
    // The arguments must outlast these results.
    for (int i = 0; i < 3; i++) {
        OK(wayfolk_agent_blackboard(call->world, call->agent, NULL, &(WayfolkSliceEntryTextValue){0}));
    }
    OK(wayfolk_agent_set(call->world, friend, "heard", call->arguments.data[1]));
    send_to(call->world, friend, -6, 0);
    return succeed(context, result);
}

static void a_leaf_reads_and_changes_another_agent(void) {
    Scene scene;
    begin(&scene, ONCE, greet);
    play(scene.world, 15);
    WayfolkValue heard;
    OK(wayfolk_agent_get(scene.world, scene.other, "heard", NULL, &heard));
    EXPECT(heard.kind == WAYFOLK_VALUE_KIND_TEXT && strcmp(heard.text, "hello") == 0);
    CLOSE(position_of(scene.world, scene.other).x, -6, 1e-3);
    end(&scene, 1);
}

static bool replace_everyone(void *context, const WayfolkLeafCall *call, WayfolkLeafResult *result) {
    Scene *scene = context;
    // Enough to move the world's arrays while it is stepping.
    for (int i = 0; i < 200; i++) {
        scene->spawned = spawn_at(call->world, i % 16 - 8, i / 16 - 8);
    }
    send_to(call->world, scene->spawned, 5, 5);
    OK(wayfolk_world_despawn(call->world, scene->other));
    OK(wayfolk_world_despawn(call->world, scene->other));
    OK(wayfolk_world_despawn(call->world, call->agent));
    EXPECT(!exists(call->world, call->agent) && position_of(call->world, call->agent).y == 1);
    return succeed(scene, result);
}

static void a_leaf_spawns_and_despawns(void) {
    Scene scene;
    begin(&scene, ONCE, replace_everyone);
    play(scene.world, 1);
    uint32_t size;
    OK(wayfolk_world_size(scene.world, &size));
    EXPECT(size == 200 && !exists(scene.world, scene.actor) && !exists(scene.world, scene.other));
    play(scene.world, 40);
    CLOSE(position_of(scene.world, scene.spawned).x, 5, 1e-3);
    end(&scene, 1);
}

static bool build(void *context, const WayfolkLeafCall *call, WayfolkLeafResult *result) {
    Scene *scene = context;
    WayfolkShape in_the_way = pillar(0, 0, 3), underfoot = pillar(-5, 5, 1);
    OK(wayfolk_navmesh_add_obstacle(scene->map, &in_the_way, &(WayfolkNumber){0}));
    OK(wayfolk_navmesh_add_obstacle(scene->map, &underfoot, &(WayfolkNumber){0}));
    EXPECT(length_across(scene->map) > 17 && exists(call->world, call->agent));
    return succeed(scene, result);
}

static void a_leaf_edits_the_map(void) {
    Scene scene;
    begin(&scene, "root { sequence { wait [500] action [Act] wait } }", build);
    send_to(scene.world, scene.other, 8, 0);
    for (int step = 0; step < 100; step++) {
        play(scene.world, 1);
        WayfolkVec3 at = position_of(scene.world, scene.other);
        EXPECT(hypot(at.x, at.z) > 3);
    }
    CLOSE(position_of(scene.world, scene.other).x, 8, 1e-3);
    WayfolkVec3 actor = position_of(scene.world, scene.actor);
    EXPECT(hypot(actor.x + 5, actor.z - 5) > 1);
    end(&scene, 1);
}

static bool overreach(void *context, const WayfolkLeafCall *call, WayfolkLeafResult *result) {
    FAILS(IN_USE, "cannot step", wayfolk_world_step(call->world, 0.1));
    FAILS(IN_USE, "cannot save", wayfolk_world_snapshot(call->world, (WayfolkSliceU8){0}, NULL, &(WayfolkSliceU8){0}));
    FAILS(IN_USE, "tick", wayfolk_agent_tree_nodes(call->world, call->agent, NULL, &(WayfolkOptionalNode){0}));
    OK(wayfolk_agent_set_tree(call->world, call->agent, (WayfolkOptionalBoundTreeId){0}, NULL));
    return succeed(context, result);
}

static void a_leaf_cannot_step_but_can_drop_its_tree(void) {
    Scene scene;
    begin(&scene, "root { action [Act] }", overreach);
    play(scene.world, 3);
    end(&scene, 1);
}

static bool destroy_all(void *context, const WayfolkLeafCall *call, WayfolkLeafResult *result) {
    Scene *scene = context;
    OK(wayfolk_world_destroy(call->world));
    OK(wayfolk_map_destroy(scene->map));
    FAILS(STALE_ID, "names no world", wayfolk_agent_set_speed(call->world, call->agent, 1));
    return succeed(scene, result);
}

static void a_leaf_may_destroy_its_world(void) {
    Scene scene;
    begin(&scene, ONCE, destroy_all);
    play(scene.world, 1);
    EXPECT(scene.calls == 1);
    FAILS(STALE_ID, "names no world", wayfolk_world_step(scene.world, 0.1));
}

static bool keep_running(void *context, const WayfolkLeafCall *call, WayfolkLeafResult *result) {
    Scene *scene = context;
    EXPECT(call->memory == (uint64_t)scene->calls);
    if (call->role == WAYFOLK_CALL_ROLE_HALT) {
        EXPECT(position_of(call->world, scene->other).x == -8);
        scene->halts++;
    } else {
        *result = (WayfolkLeafResult){.state = WAYFOLK_NODE_STATE_RUNNING, .memory = (uint64_t)++scene->calls};
    }
    return true;
}

static void a_running_leaf_keeps_its_memory_and_is_halted(void) {
    Scene scene;
    begin(&scene, "root { action [Act] }", keep_running);
    play(scene.world, 4);
    WayfolkOptionalNode root;
    OK(wayfolk_agent_tree_nodes(scene.world, scene.actor, NULL, &root));
    EXPECT(root.is_set && root.value.children.count == 1);
    WayfolkNode leaf = root.value.children.data[0];
    EXPECT(strcmp(leaf.name, "Act") == 0 && leaf.state == WAYFOLK_NODE_STATE_RUNNING);
    OK(wayfolk_world_despawn(scene.world, scene.actor));
    EXPECT(scene.halts == 1);
    end(&scene, 4);
}

static bool answer_badly(void *context, const WayfolkLeafCall *call, WayfolkLeafResult *result) {
    succeed(context, result);
    if (call->arguments.data[0].truth) {
        result->state = 99;
    }
    return call->arguments.data[0].truth;
}

static void a_leaf_with_no_fit_result_has_failed(void) {
    Scene scene;
    begin(&scene, "root { selector { action [Act, true] action [Act, false] wait } }", answer_badly);
    play(scene.world, 3);
    end(&scene, 2);
}

void test_leaves(void) {
    a_leaf_reads_and_changes_another_agent();
    a_leaf_spawns_and_despawns();
    a_leaf_edits_the_map();
    a_leaf_cannot_step_but_can_drop_its_tree();
    a_leaf_may_destroy_its_world();
    a_running_leaf_keeps_its_memory_and_is_halted();
    a_leaf_with_no_fit_result_has_failed();
}
