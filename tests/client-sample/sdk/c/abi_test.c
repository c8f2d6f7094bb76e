// Plays the game in ../game through the C library. Usage: test_c_abi ADDRESS [--no-server]
#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <fulcrum/fulcrum.h>

#define CHECK(condition) check((condition), #condition, __LINE__)
#define OK(call) CHECK((call) == FULCRUM_OK)
#define SAME(text, expected) CHECK((text) && strcmp((text), (expected)) == 0)
#define NEAR(v, x_, y_, z_) \
    CHECK(fabs((v).x - (x_)) + fabs((v).y - (y_)) + fabs((v).z - (z_)) < 0.01)
#define UNTIL(client, condition)                                    \
    for (time_t end = time(NULL) + 30; !(condition); frame(client)) \
    check(time(NULL) < end, #condition, __LINE__)

static const char* address;

static void check(int holds, const char* text, int line) {
    if (holds) return;
    printf("abi_test.c:%d: %s (last error: %s)\n", line, text, fulcrum_last_error());
    exit(1);
}

static void frame(FulcrumClient* client) {
    nanosleep(&(struct timespec){.tv_nsec = 4000000}, NULL);
    if (fulcrum_update(client) != FULCRUM_OK) CHECK(!"update");
}

static FulcrumClient* connect_with(FulcrumClientDef def) {
    FulcrumClient* client = NULL;
    if (!def.address) def.address = address;
    OK(fulcrum_connect(&def, sizeof def, &client));
    return client;
}

static FulcrumBodyId named(const FulcrumClient* client, const char* name) {
    FulcrumBody bodies[32];
    size_t count = 0;
    fulcrum_get_bodies(client, bodies, sizeof *bodies, 32, &count);
    for (size_t i = 0; i < count; ++i) {
        if (strcmp(fulcrum_body_name(client, bodies[i].id), name) == 0) return bodies[i].id;
    }
    return 0;
}

static FulcrumClient* join(FulcrumClientDef def) {
    FulcrumClient* client = connect_with(def);
    UNTIL(client, fulcrum_own_body(client) && named(client, "ball") && named(client, "tool") &&
                      named(client, "hill") && named(client, "floor"));
    return client;
}

static FulcrumBody own(const FulcrumClient* client) {
    FulcrumBody body = {0};
    fulcrum_get_body(client, fulcrum_own_body(client), &body, sizeof body);
    return body;
}

static FulcrumStats stats(const FulcrumClient* client) {
    FulcrumStats stats = {0};
    fulcrum_get_stats(client, &stats, sizeof stats);
    return stats;
}

static int poll_for(FulcrumClient* client, uint32_t type, FulcrumEvent* event) {
    while (fulcrum_poll_event(client, event, sizeof *event) == FULCRUM_OK) {
        if (event->type == type) return 1;
    }
    return 0;
}

static FulcrumEvent await(FulcrumClient* client, uint32_t type) {
    FulcrumEvent event;
    UNTIL(client, poll_for(client, type, &event));
    return event;
}

static FulcrumShape shape_of(FulcrumClient* client, const char* name, uint32_t part) {
    FulcrumShape shape;
    UNTIL(client, fulcrum_get_shape(client, named(client, name), part, &shape, sizeof shape) == 0);
    return shape;
}

/// The volume between the triangles and y = 0, which is positive where they face up.
static double volume_under(FulcrumShape shape) {
    double sum = 0;
    for (uint32_t i = 0; i < shape.index_count; i += 3) {
        const FulcrumVec3 a = shape.vertices[shape.indices[i]];
        const FulcrumVec3 b = shape.vertices[shape.indices[i + 1]];
        const FulcrumVec3 c = shape.vertices[shape.indices[i + 2]];
        sum += ((b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z)) * (a.y + b.y + c.y) / 6;
    }
    return sum;
}

/// Programs have been built against these, so a size may only rise, by fields at the end.
static void test_layout(void) {
    if (sizeof(void*) != 8) return;
    CHECK(offsetof(FulcrumClientDef, max_memory) == 72);
    CHECK(offsetof(FulcrumClosure, by_server) == 20);
    CHECK(offsetof(FulcrumInput, buttons) == 60);
    CHECK(offsetof(FulcrumInput, has_aim) == 72);
    CHECK(offsetof(FulcrumPush, ticks) == 56);
    CHECK(offsetof(FulcrumBody, flags) == 92);
    CHECK(offsetof(FulcrumBody, server_angular_velocity) == 156);
    CHECK(offsetof(FulcrumBody, replaces) == 168);
    CHECK(offsetof(FulcrumCorrection, to) == 32);
    CHECK(offsetof(FulcrumShape, part_count) == 92);
    CHECK(offsetof(FulcrumRoom, gravity) == 28);
    CHECK(offsetof(FulcrumPlayer, role) == 12);
    CHECK(offsetof(FulcrumStats, largest_correction) == 116);
    CHECK(offsetof(FulcrumEvent, data_size) == 116);
    CHECK(offsetof(FulcrumEvent, other_material) == 152);
}

static void test_bad_arguments(void) {
    FulcrumClient* client = connect_with((FulcrumClientDef){0});
    FulcrumClient* other = client;
    FulcrumClientDef def = {.address = "http://localhost"};
    CHECK(fulcrum_connect(&def, sizeof def, &other) == FULCRUM_ERROR_ADDRESS && !other);
    SAME(fulcrum_last_error(), "http://localhost: must start with udp://, tcp:// or tls://");
    def = (FulcrumClientDef){.flags = FULCRUM_JOIN_PREDICT | FULCRUM_JOIN_NO_PREDICTION};
    CHECK(fulcrum_connect(&def, sizeof def, &other) == FULCRUM_ERROR_ARGUMENT);
    def = (FulcrumClientDef){.address = address, .added_loss = 5};
    CHECK(fulcrum_connect(&def, sizeof def, &other) == FULCRUM_ERROR_ARGUMENT);
    SAME(fulcrum_last_error(), "added_loss: must be from 0 to 1");
    CHECK(fulcrum_connect(&def, sizeof &def, &other) == FULCRUM_ERROR_ARGUMENT);
    SAME(fulcrum_last_error(), "size: must be the sizeof the struct");
    CHECK(fulcrum_connect(NULL, sizeof def, &other) == FULCRUM_ERROR_ARGUMENT);

    CHECK(fulcrum_update(NULL) == FULCRUM_ERROR_ARGUMENT);
    CHECK(fulcrum_state(NULL) == FULCRUM_CLOSED && !fulcrum_own_body(NULL));
    CHECK(!fulcrum_body_name(NULL, 1) && !fulcrum_property(client, 0, NULL));
    fulcrum_destroy(NULL);

    const FulcrumInput input = {.move = {NAN, 0, 0}};
    CHECK(fulcrum_set_input(client, &input, sizeof input) == FULCRUM_ERROR_ARGUMENT);
    SAME(fulcrum_last_error(), "move: must be finite");
    FulcrumPush push = {.mode = 4};
    CHECK(fulcrum_push(client, &push, sizeof push) == FULCRUM_ERROR_ARGUMENT);
    push.mode = FULCRUM_MODE_FORCE;
    FulcrumResult result = FULCRUM_OK;
    for (int i = 0; i < 2000; ++i) result = fulcrum_push(client, &push, sizeof push);
    CHECK(result == FULCRUM_ERROR_BUSY);

    FulcrumRoom room;
    CHECK(fulcrum_state(client) == FULCRUM_CONNECTING);
    CHECK(fulcrum_get_room(client, &room, sizeof room) == FULCRUM_NONE);
    CHECK(fulcrum_send(client, "echo", "1", 1) == FULCRUM_ERROR_NOT_JOINED);
    fulcrum_destroy(client);
}

static void test_other_versions(void) {
    FulcrumClient* client = join((FulcrumClientDef){0});
    struct {
        FulcrumInput known;
        uint64_t added;
    } newer = {{0}, 0};
    OK(fulcrum_set_input(client, &newer.known, sizeof newer));
    newer.added = 1;
    CHECK(fulcrum_set_input(client, &newer.known, sizeof newer) == FULCRUM_ERROR_UNSUPPORTED);
    newer.known.frame = 99;
    OK(fulcrum_set_input(client, &newer.known, offsetof(FulcrumInput, frame)));

    struct {
        FulcrumBody known;
        uint64_t added;
    } wide[3];
    struct {
        FulcrumBodyId id;
        uint64_t shape_hash;
    } narrow[3];
    memset(wide, 0xff, sizeof wide);
    memset(narrow, 0xff, sizeof narrow);
    size_t count = 0;
    OK(fulcrum_get_bodies(client, (void*)wide, sizeof *wide, 2, &count));
    OK(fulcrum_get_bodies(client, (void*)narrow, sizeof *narrow, 2, &count));
    CHECK(count > 2 && wide[1].added == 0 && wide[2].known.id == UINT64_MAX);
    CHECK(narrow[1].id == wide[1].known.id && narrow[2].id == UINT64_MAX);
    fulcrum_destroy(client);
}

static void test_refusals(void) {
    FulcrumClosure closure;
    FulcrumClient* client = connect_with((FulcrumClientDef){.room = "elsewhere"});
    UNTIL(client, fulcrum_state(client) == FULCRUM_CLOSED);
    OK(fulcrum_get_closure(client, &closure, sizeof closure));
    SAME(closure.code_name, "no_such_room");
    CHECK(closure.code == 12 && closure.by_server);
    fulcrum_destroy(client);

    client = connect_with((FulcrumClientDef){.max_memory = 100});
    UNTIL(client, fulcrum_get_closure(client, &closure, sizeof closure) == FULCRUM_OK);
    SAME(closure.code_name, "protocol_error");
    fulcrum_destroy(client);

    client = join((FulcrumClientDef){0});
    CHECK(fulcrum_get_closure(client, &closure, sizeof closure) == FULCRUM_NONE);
    OK(fulcrum_send(client, "kick", NULL, 0));
    const FulcrumEvent event = await(client, FULCRUM_EVENT_DISCONNECTED);
    SAME(event.name, "kicked");
    SAME(event.data, "as asked");
    CHECK(event.flags == 0);
    fulcrum_destroy(client);
}

static void test_room(void) {
    FulcrumClient* client =
        join((FulcrumClientDef){.name = "Zo\xc3\xab", .flags = FULCRUM_JOIN_NO_PREDICTION});
    FulcrumRoom room;
    OK(fulcrum_get_room(client, &room, sizeof room));
    SAME(room.name, "default");
    CHECK(strstr(room.extras, "stars") && room.tick_rate == 60 && room.role == FULCRUM_ROLE_PLAYER);
    SAME(fulcrum_property_key(client, 0, 0), "score");
    CHECK(!fulcrum_property_key(client, 0, 1) &&
          strstr(fulcrum_property(client, 0, "score"), "red"));
    CHECK(own(client).owner == room.player && own(client).flags == FULCRUM_BODY_OWN);
    CHECK(own(client).controller == FULCRUM_CONTROLLER_DIRECT);

    FulcrumBody ball;
    OK(fulcrum_get_body(client, named(client, "ball"), &ball, sizeof ball));
    NEAR(ball.position, 1, -20, 3);
    CHECK(fabs(ball.rotation.y * ball.rotation.w - 0.48) < 0.01);
    CHECK(strstr(fulcrum_body_extras(client, ball.id), "red") != NULL);
    FulcrumModel model;
    CHECK(fulcrum_get_model(client, ball.id, &model, sizeof model) == FULCRUM_OK);
    CHECK(strcmp(model.file, "ball.gltf") == 0 && strncmp(model.url, "assets/", 7) == 0);
    CHECK(model.position.y == -1 && model.scale.z == 2 && model.part_count == -1);
    CHECK(fulcrum_get_model(client, fulcrum_own_body(client), &model, sizeof model) ==
          FULCRUM_NONE);
    CHECK(fulcrum_get_body(client, ball.id + (1ULL << 32), &ball, sizeof ball) == FULCRUM_NONE);

    FulcrumClient* watcher = connect_with((FulcrumClientDef){.flags = FULCRUM_JOIN_SPECTATE});
    OK(fulcrum_set_focus(watcher, &(FulcrumDVec3){0, -20, 0}));
    FulcrumPlayer players[4];
    size_t count = 0;
    UNTIL(watcher,
          !fulcrum_get_players(watcher, players, sizeof *players, 4, &count) && count == 2);
    SAME(players[0].name, "Zo\xc3\xab");
    CHECK(players[0].id == room.player && players[1].role == FULCRUM_ROLE_SPECTATOR);
    OK(fulcrum_leave(watcher));
    UNTIL(client, await(client, FULCRUM_EVENT_PLAYER_LEFT).player == players[1].id);
    fulcrum_destroy(watcher);

    FulcrumClient* again = join((FulcrumClientDef){.token = fulcrum_resume_key(client)});
    CHECK(fulcrum_own_body(again) == fulcrum_own_body(client));
    fulcrum_destroy(client);
    fulcrum_destroy(again);
}

static void test_shapes(void) {
    FulcrumClient* client = join((FulcrumClientDef){0});
    FulcrumShape shape = shape_of(client, "ball", 0);
    CHECK(shape.type == FULCRUM_SHAPE_SPHERE && shape.radius == 0.25f && shape.part_count == 1);
    shape = shape_of(client, "floor", 0);
    CHECK(shape.type == FULCRUM_SHAPE_PLANE && shape.distance == -500);
    NEAR(shape.normal, 0, 0.8, 0.6);
    shape = shape_of(client, "tent", 0);
    CHECK(shape.type == FULCRUM_SHAPE_MESH && shape.vertex_count == 3 && shape.index_count == 3);
    shape = shape_of(client, "hill", 0);
    CHECK(shape.type == FULCRUM_SHAPE_HEIGHT_FIELD && shape.index_count == 12);
    NEAR(shape.vertices[5], 2, 1, 1.5);
    // One triangle of 3 m^2 has the raised corner. With the other diagonal, two would.
    CHECK(fabs(volume_under(shape) - 1) < 1e-5);

    shape = shape_of(client, "tool", 0);
    CHECK(shape.type == FULCRUM_SHAPE_BOX && shape.part_count == 4);
    NEAR(shape.half_extents, 1, 2, 3);
    shape = shape_of(client, "tool", 1);
    CHECK(shape.type == FULCRUM_SHAPE_CAPSULE && shape.half_height == 1 && shape.position.z == 5);
    shape = shape_of(client, "tool", 2);
    CHECK(shape.type == FULCRUM_SHAPE_CYLINDER && shape.radius == 2);
    NEAR(shape.rotation, 0.6, 0, 0);
    shape = shape_of(client, "tool", 3);
    CHECK(shape.type == FULCRUM_SHAPE_HULL && fabs(volume_under(shape) - 1) < 1e-5);
    CHECK(fulcrum_get_shape(client, named(client, "tool"), 4, &shape, sizeof shape) ==
          FULCRUM_NONE);
    fulcrum_destroy(client);
}

/// The body has 2.5 kg and 1 kg m^2, and a tick is 1/60 s.
static void test_forces(void) {
    FulcrumClient* client = join((FulcrumClientDef){
        .flags = FULCRUM_JOIN_NO_PREDICTION, .added_delay = 0.02f, .added_loss = 0.1f});
    const FulcrumPush pushes[] = {
        {.vector = {15, 0, 0}, .ticks = 10},
        {.vector = {0, 0, 120}, .mode = FULCRUM_MODE_ACCELERATION},
        {.vector = {0, 3, 0}, .kind = FULCRUM_PUSH_TORQUE, .mode = FULCRUM_MODE_IMPULSE},
        {.point = {0, 2, 0},
         .vector = {0, 0, 2.5f},
         .kind = FULCRUM_PUSH_FORCE_AT_POINT,
         .mode = FULCRUM_MODE_IMPULSE,
         .frame = FULCRUM_FRAME_BODY},
    };
    for (size_t i = 0; i < 4; ++i) OK(fulcrum_push(client, &pushes[i], sizeof *pushes));
    UNTIL(client, own(client).velocity.x > 0.99f);
    NEAR(own(client).velocity, 1, 0, 3);
    NEAR(own(client).angular_velocity, 5, 3, 0);
    UNTIL(client, own(client).position.z > 0.5);

    const FulcrumInput input = {.move = {1, 0, -1}, .turn = {0, 1, 0}, .force = {0, -50, 0}};
    OK(fulcrum_set_input(client, &input, sizeof input));
    UNTIL(client, own(client).velocity.y < -1);
    OK(fulcrum_send(client, "input", NULL, 0));
    const FulcrumEvent axes = await(client, FULCRUM_EVENT_MESSAGE);
    SAME(axes.data, "[1,0,-1,0,1,0]");
    UNTIL(client, stats(client).round_trip > 0.039f);
    CHECK(stats(client).snapshots > 0 && stats(client).view_tick < stats(client).input_tick);
    fulcrum_destroy(client);
}

/// How far along x a client draws its body ahead of where a watcher does.
static double lead_over(FulcrumClient* watcher, FulcrumClient* client) {
    FulcrumBody seen;
    OK(fulcrum_update(client));
    OK(fulcrum_update(watcher));
    if (fulcrum_get_body(watcher, fulcrum_own_body(client), &seen, sizeof seen)) return 0;
    return seen.velocity.x > 1 ? own(client).position.x - seen.position.x : 0;
}

/// How far along z the last update has corrected the player's body.
static double sideways_correction(FulcrumClient* client) {
    FulcrumCorrection made;
    size_t count = 0;
    OK(fulcrum_get_corrections(client, &made, sizeof made, 1, &count));
    return count == 1 && made.body == fulcrum_own_body(client) ? made.to.z - made.from.z : 0;
}

static void test_prediction(void) {
    FulcrumClient* client =
        join((FulcrumClientDef){.max_predicted_bodies = -1, .added_delay = 0.1f});
    UNTIL(client, own(client).flags & FULCRUM_BODY_PREDICTED);
    CHECK(stats(client).predicting && stats(client).predicted_bodies == 1);

    // Its delay would put it 0.2 m behind a watcher who has none. Prediction puts it ahead.
    FulcrumClient* watcher = connect_with((FulcrumClientDef){.flags = FULCRUM_JOIN_SPECTATE});
    const FulcrumPush push = {.vector = {2, 0, 0}, .mode = FULCRUM_MODE_VELOCITY_CHANGE};
    OK(fulcrum_push(client, &push, sizeof push));
    UNTIL(client, lead_over(watcher, client) > 0.15);
    fulcrum_destroy(watcher);
    UNTIL(client, own(client).server_velocity.x > 1);
    CHECK(own(client).server_position.x < own(client).position.x && own(client).server_tick > 0);

    // No client can foresee the rules' shove of 4 m/s, and it hears of it 0.2 s late.
    const double before = stats(client).total_correction;
    OK(fulcrum_send(client, "shove", NULL, 0));
    UNTIL(client, sideways_correction(client) > 0.5);
    const FulcrumStats after = stats(client);
    CHECK(after.total_correction > before + 0.5);
    CHECK(after.corrections > 0 && after.replayed_ticks > 0 && after.last_correction > 0);
    CHECK(after.largest_correction >= after.last_correction);
    fulcrum_destroy(client);
}

/// Keeps the first event of each type, and tells whether the show is over.
static int collect_show(FulcrumClient* client, FulcrumEvent* first) {
    FulcrumEvent event;
    while (fulcrum_poll_event(client, &event, sizeof event) == FULCRUM_OK) {
        if (!first[event.type].type) first[event.type] = event;
        if (event.type != FULCRUM_EVENT_CONTACT_BEGAN) continue;
        SAME(event.body == named(client, "wall") ? event.material : event.other_material, "brick");
        SAME(event.part, "");
    }
    return first[FULCRUM_EVENT_JOINT_BROKE].type && first[FULCRUM_EVENT_CONTACT_ENDED].type &&
           first[FULCRUM_EVENT_SENSOR_EXITED].type;
}

static void test_events(void) {
    FulcrumClient* client = join((FulcrumClientDef){0});
    OK(fulcrum_send(client, "echo", "[1,2]", 5));
    FulcrumEvent event = await(client, FULCRUM_EVENT_MESSAGE);
    SAME(event.name, "echo");
    SAME(event.data, "[1,2]");
    CHECK(event.data_size == 5 && event.tick > 0);
    static const char large[15001];
    CHECK(fulcrum_send(client, "", large, sizeof large) == FULCRUM_ERROR_ARGUMENT);

    OK(fulcrum_send(client, "show", NULL, 0));
    FulcrumEvent first[FULCRUM_EVENT_BODY_CHANGED + 1] = {{0}};
    UNTIL(client, collect_show(client, first));
    const FulcrumBodyId ball = named(client, "ball"), shot = named(client, "shot");
    CHECK(first[FULCRUM_EVENT_BODY_SPAWNED].body && first[FULCRUM_EVENT_TELEPORTED].body == ball);
    CHECK(first[FULCRUM_EVENT_PROPERTY_CHANGED].body == ball);
    SAME(fulcrum_property(client, ball, "worth"), "7");
    CHECK(first[FULCRUM_EVENT_JOINT_BROKE].force > 10);
    event = first[FULCRUM_EVENT_SENSOR_ENTERED];
    CHECK(event.body == named(client, "gate") && event.other == shot);
    event = first[FULCRUM_EVENT_CONTACT_BEGAN];
    NEAR(event.normal, 0, 0, event.body == shot ? 1 : -1);
    CHECK(fabs(event.point.z - 2.5) < 0.2 && fabs(event.impulse - 20) < 1);

    OK(fulcrum_send(client, "pay", NULL, 0));
    event = await(client, FULCRUM_EVENT_PLAYER_PROPERTY_CHANGED);
    SAME(fulcrum_player_property(client, event.player, event.name), "3");
    SAME(fulcrum_player_property_key(client, own(client).owner, 0), "coins");
    CHECK(!fulcrum_player_property_key(client, event.player + 1, 0));

    OK(fulcrum_send(client, "weigh_down", NULL, 0));
    CHECK(await(client, FULCRUM_EVENT_BODY_CHANGED).body == ball);
    OK(fulcrum_send(client, "give", NULL, 0));
    event = await(client, FULCRUM_EVENT_OWNER_CHANGED);
    CHECK(event.body == ball && event.player == own(client).owner);
    const FulcrumBodyId tent = named(client, "tent");
    OK(fulcrum_send(client, "remove", NULL, 0));
    UNTIL(client, (event = await(client, FULCRUM_EVENT_BODY_REMOVED)).body == tent);
    CHECK(event.flags == FULCRUM_FLAG_DESTROYED && !fulcrum_body_name(client, tent));
    fulcrum_destroy(client);
}

static void test_script(void) {
    FulcrumClient* client = join((FulcrumClientDef){.added_delay = 0.1f});
    const FulcrumBodyId self = own(client).id;
    CHECK(!fulcrum_body_state(client, self));
    OK(fulcrum_send(client, "arm", NULL, 0));
    UNTIL(client, fulcrum_body_state(client, self) && stats(client).predicting);
    CHECK(own(client).controller == FULCRUM_CONTROLLER_SCRIPT);

    OK(fulcrum_set_input(client, &(FulcrumInput){.buttons = 1}, sizeof(FulcrumInput)));
    const FulcrumEvent shot = await(client, FULCRUM_EVENT_EFFECT);
    SAME(shot.name, "shot");
    SAME(shot.data, "{\"n\":1}");
    CHECK(shot.body == self && shot.flags == FULCRUM_FLAG_PREDICTED);
    SAME(fulcrum_body_state(client, self), "{\"shots\":1}");
    FulcrumBody pellet = {0};
    OK(fulcrum_get_body(client, named(client, "pellet"), &pellet, sizeof pellet));
    CHECK(pellet.flags & FULCRUM_BODY_PROVISIONAL);
    const FulcrumBodyId provisional = pellet.id;
    UNTIL(client, named(client, "pellet") != provisional);
    OK(fulcrum_get_body(client, named(client, "pellet"), &pellet, sizeof pellet));
    CHECK(pellet.replaces == provisional && !(pellet.flags & FULCRUM_BODY_PROVISIONAL));

    // The server may be on another system, with another C library.
    OK(fulcrum_set_input(client, &(FulcrumInput){.buttons = 4}, sizeof(FulcrumInput)));
    const FulcrumEvent digest = await(client, FULCRUM_EVENT_EFFECT);
    CHECK(digest.flags == FULCRUM_FLAG_PREDICTED);
    char ours[64];
    snprintf(ours, sizeof ours, "%s", digest.data);
    const FulcrumEvent theirs = await(client, FULCRUM_EVENT_MESSAGE);
    SAME(theirs.data, ours);

    SAME(fulcrum_script_error(client), "");
    OK(fulcrum_set_input(client, &(FulcrumInput){.buttons = 2}, sizeof(FulcrumInput)));
    UNTIL(client, !stats(client).predicting);
    SAME(fulcrum_script_error(client), "gun.lua:17: jammed");
    UNTIL(client, !named(client, "pellet"));
    fulcrum_destroy(client);
}

static uint32_t flags_of(const FulcrumClient* client, const char* name) {
    FulcrumBody body = {0};
    fulcrum_get_body(client, named(client, name), &body, sizeof body);
    return body.flags;
}

static void test_controllers(void) {
    FulcrumClient* client = join((FulcrumClientDef){0});
    const FulcrumInput input = {.force = {50, 0, 0}, .aim_yaw = 2.5f, .aim_pitch = -0.25f};
    OK(fulcrum_set_input(client, &input, sizeof input));
    UNTIL(client, own(client).server_velocity.x > 0);
    OK(fulcrum_send(client, "aim", NULL, 0));
    const FulcrumEvent aim = await(client, FULCRUM_EVENT_MESSAGE);
    SAME(aim.data, "\"2.5000 -0.2500\"");

    OK(fulcrum_send(client, "park", NULL, 0));
    UNTIL(client, flags_of(client, "walker") & flags_of(client, "car") & FULCRUM_BODY_GROUNDED);
    FulcrumWheel wheels[4];
    size_t count = 0;
    OK(fulcrum_get_wheels(client, named(client, "car"), wheels, sizeof *wheels, 4, &count));
    CHECK(count == 4 && wheels[3].contact == 1 && wheels[3].radius == 0.35f);
    // The springs give by g / (2 pi f)^2, which is 0.1 m.
    NEAR(wheels[3].hub, 0.85, -0.3, 1.3);
    OK(fulcrum_get_wheels(client, named(client, "walker"), wheels, sizeof *wheels, 4, &count));
    CHECK(count == 0);

    OK(fulcrum_send(client, "stun", NULL, 0));
    UNTIL(client, flags_of(client, "walker") & FULCRUM_BODY_STUNNED);
    OK(fulcrum_send(client, "clear", NULL, 0));
    UNTIL(client, !named(client, "car"));
    fulcrum_destroy(client);
}

/// `address` is one at which nothing listens.
static void test_no_server(void) {
    FulcrumClient* client = connect_with((FulcrumClientDef){0});
    const FulcrumEvent event = await(client, FULCRUM_EVENT_DISCONNECTED);
    SAME(event.name, "connection_lost");
    CHECK(strstr(event.data, "cannot reach") != NULL);
    fulcrum_destroy(client);
}

int main(int argc, char** argv) {
    CHECK(argc >= 2);
    address = argv[1];
    if (argc > 2) {
        test_no_server();
    } else {
        test_layout();
        test_bad_arguments();
        test_other_versions();
        test_refusals();
        test_room();
        test_shapes();
        test_forces();
        test_prediction();
        test_script();
        test_controllers();
        test_events();
    }
    printf("Fulcrum %s passed on %s\n", fulcrum_version(), address);
    return 0;
}
