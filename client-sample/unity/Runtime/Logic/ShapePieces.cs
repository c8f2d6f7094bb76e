using System;

namespace Fulcrum.Unity.Logic
{
    /// <summary>
    /// Unity's, with its numbers. The sphere and the cube are 1 m across, the cylinder is 2 m high,
    /// and the plane is 10 m wide and faces up.
    /// </summary>
    internal enum Primitive { Sphere = 0, Cylinder = 2, Cube = 3, Plane = 4 }

    /// <summary>Something that Unity can draw, in its axes and in the frame of a shape's part.</summary>
    internal sealed class Piece
    {
        public Primitive Primitive = Primitive.Cube;
        public Vec3 Position;
        public Quat Rotation = Quat.Identity;
        public Vec3 Scale = new Vec3(1, 1, 1);
        /// <summary>If set, the mesh to draw in its place: three to a triangle, clockwise.</summary>
        public Vec3[] Corners;
    }

    internal static class ShapePieces
    {
        private const float PlaneWidth = 1000;

        public static Piece[] Of(ShapePart part)
        {
            float width = 2 * part.Radius;
            Piece Ball(float height) => new Piece
            {
                Primitive = Primitive.Sphere, Position = new Vec3(0, height, 0), Scale = new Vec3(width, width, width),
            };
            var tube = new Piece { Primitive = Primitive.Cylinder, Scale = new Vec3(width, part.HalfHeight, width) };
            Vec3 half = part.HalfExtents;
            return part.Type switch
            {
                ShapeType.Sphere => new[] { Ball(0) },
                ShapeType.Box => new[] { new Piece { Scale = new Vec3(2 * half.X, 2 * half.Y, 2 * half.Z) } },
                // Stretching Unity's capsule would squash its caps.
                ShapeType.Capsule => new[] { tube, Ball(part.HalfHeight), Ball(-part.HalfHeight) },
                ShapeType.Cylinder => new[] { tube },
                ShapeType.Plane => new[] { Plane(Handedness.Linear(part.Normal), part.Distance) },
                _ => new[] { new Piece { Corners = Corners(part) } },
            };
        }

        private static Piece Plane(Vec3 n, float distance)
        {
            // The shortest turn from up to n is (up x n, 1 + up . n), normalised.
            float w = 1 + n.Y, size = (float)Math.Sqrt(n.Z * n.Z + n.X * n.X + w * w);
            return new Piece
            {
                Primitive = Primitive.Plane,
                Position = new Vec3(n.X * distance, n.Y * distance, n.Z * distance),
                Rotation = size < 1e-3f ? new Quat(1, 0, 0, 0) : new Quat(n.Z / size, 0, -n.X / size, w / size),
                Scale = new Vec3(PlaneWidth / 10, 1, PlaneWidth / 10),
            };
        }

        /// <summary>No corner is shared, so that faces are flat. Reversing the list reverses each winding.</summary>
        private static Vec3[] Corners(ShapePart part)
        {
            Vec3[] corners = Array.ConvertAll(part.Indices, index => Handedness.Linear(part.Vertices[index]));
            Array.Reverse(corners);
            return corners;
        }
    }
}
