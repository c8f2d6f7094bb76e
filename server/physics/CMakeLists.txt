fulcrum_library(physics
    math.cpp
    thread_pool.cpp
    broad_phase/box_tree.cpp
    image/apply_caches.cpp
    image/cache_bytes.cpp
    image/gather_caches.cpp
    image/world_image.cpp
    step/collide.cpp
    step/contact_changes.cpp
    step/contact_patch.cpp
    step/crew.cpp
    step/finish.cpp
    step/forecast.cpp
    step/groups.cpp
    step/islands.cpp
    step/joint_list.cpp
    step/known_pairs.cpp
    step/pair_search.cpp
    step/plan.cpp
    step/reports.cpp
    step/rocking.cpp
    step/seams.cpp
    step/seating.cpp
    step/solve.cpp
    step/step.cpp
    step/sweeps.cpp
    step/tiers.cpp
    step/zones.cpp
    world/attachments.cpp
    world/bodies.cpp
    world/body_setup.cpp
    world/forces.cpp
    world/graph.cpp
    world/hash.cpp
    world/inertia.cpp
    world/joint_setup.cpp
    world/joints.cpp
    world/lull.cpp
    world/queries.cpp
    world/sleep.cpp
    world/stances.cpp
    world/substeps.cpp
    world/validation.cpp
    world/world.cpp
)
# The step is what a server pays for, so it is worth the longer compile.
set(FULCRUM_HOT_FLAGS $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O3>)
target_compile_options(fulcrum_physics PRIVATE ${FULCRUM_HOT_FLAGS})
add_subdirectory(shapes)
add_subdirectory(collision)
add_subdirectory(solver)
find_package(Threads REQUIRED)
target_link_libraries(fulcrum_physics PUBLIC Threads::Threads)
