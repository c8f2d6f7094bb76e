fulcrum_library(physics
    broad_phase/box_tree.cpp
    image/apply_caches.cpp
    image/cache_bytes.cpp
    image/gather_caches.cpp
    image/world_image.cpp
    math.cpp
    state/body_setup.cpp
    state/contact_patch.cpp
    state/gears.cpp
    state/field_search.cpp
    state/graph.cpp
    state/immersion.cpp
    state/joint_setup.cpp
    state/sleep.cpp
    state/validation.cpp
    step/contacts/buried.cpp
    step/contacts/collide.cpp
    step/contacts/contact_changes.cpp
    step/contacts/crushing.cpp
    step/contacts/hidden_contacts.cpp
    step/contacts/rocking.cpp
    step/contacts/seams.cpp
    step/contacts/surface_effects.cpp
    step/course.cpp
    step/crushing_speed.cpp
    step/fields/field_forces.cpp
    step/finish/reports.cpp
    step/finish/write_back.cpp
    step/pairs/forecast.cpp
    step/pairs/known_pairs.cpp
    step/pairs/pair_search.cpp
    step/schedule/assemblies.cpp
    step/schedule/groups.cpp
    step/schedule/islands.cpp
    step/schedule/joint_list.cpp
    step/schedule/plan.cpp
    step/schedule/rows.cpp
    step/schedule/tiers.cpp
    step/schedule/zones.cpp
    step/solve.cpp
    step/step.cpp
    step/substeps.cpp
    step/sweeps/hit_response.cpp
    step/sweeps/hit_search.cpp
    step/sweeps/impact.cpp
    step/sweeps/linkage.cpp
    step/sweeps/sweeps.cpp
    threads/thread_pool.cpp
    threads/workers.cpp
    world/attachments.cpp
    world/bodies.cpp
    world/fields.cpp
    world/following.cpp
    world/forces.cpp
    world/hash.cpp
    world/inertia.cpp
    world/joints.cpp
    world/queries.cpp
    world/stances.cpp
    world/world.cpp
)
# The step is what a server pays for, so it is worth the longer compile.
set(FULCRUM_HOT_FLAGS $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O3>)
target_compile_options(fulcrum_physics PRIVATE ${FULCRUM_HOT_FLAGS})
add_subdirectory(shapes)
add_subdirectory(collision)
add_subdirectory(solver)
find_package(Threads REQUIRED)
target_link_libraries(fulcrum_physics PUBLIC Fulcrum::base Threads::Threads)

# Geometry and the step use some of the same names for different things, so they are compiled apart.
set_target_properties(fulcrum_physics PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources fulcrum_physics SOURCES)
list(FILTER sources INCLUDE REGEX "\\.cpp$")
foreach(source IN LISTS sources)
    set(group world)
    if(source MATCHES "(shapes|collision)/[a-z_/]+\\.cpp$")
        set(group geometry)
    elseif(source MATCHES "^step/")
        set(group step)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
# GCC stops inlining once a large unit has grown by 40%, and then calls even a vector's product.
target_compile_options(fulcrum_physics PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=400>)
