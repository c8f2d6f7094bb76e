target_sources(fulcrum_physics PRIVATE
    casts/ray_cast.cpp
    casts/shape_cast.cpp
    casts/time_of_impact.cpp
    contacts/find_contacts.cpp
    contacts/patches.cpp
    contacts/surface_contact.cpp
    convex/convex.cpp
    convex/expanding_polytope.cpp
    convex/gap.cpp
    convex/gap_search.cpp
    convex/triangle_run.cpp
    manifolds/box_box.cpp
    manifolds/convex_contact.cpp
    manifolds/manifold.cpp
    manifolds/outline.cpp
)
