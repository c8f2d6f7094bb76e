using System;
using System.Runtime.InteropServices;

namespace Fulcrum
{
    public enum BodyType : uint { Dynamic, Kinematic, Static }

    public enum ControllerType : uint { None, Direct, Ship, Character, Car, Script }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Body
    {
        public readonly BodyId Id;
        /// <summary>The same for equal shapes, in any room.</summary>
        public readonly ulong ShapeHash;
        /// <summary>Where to draw it now: interpolated, or predicted.</summary>
        public readonly DVec3 Position;
        public readonly Quat Rotation;
        /// <summary>Of that moment too.</summary>
        public readonly Vec3 Velocity;
        public readonly Vec3 AngularVelocity;
        /// <summary>A player, or 0.</summary>
        public readonly uint Owner;
        public readonly BodyType Type;
        public readonly ControllerType Controller;
        private readonly uint flags;
        /// <summary>The server's newest word, down to ServerAngularVelocity, is of this tick.</summary>
        public readonly ulong ServerTick;
        public readonly DVec3 ServerPosition;
        public readonly Quat ServerRotation;
        /// <summary>Exact for the player's own bodies, and from two poses for others.</summary>
        public readonly Vec3 ServerVelocity;
        public readonly Vec3 ServerAngularVelocity;
        /// <summary>The provisional body that it has taken the place of, or the default.</summary>
        public readonly BodyId Replaces;

        public bool IsOwn => (flags & 1) != 0;
        public bool IsPredicted => (flags & 2) != 0;
        public bool IsAsleep => (flags & 4) != 0;
        public bool IsSensor => (flags & 8) != 0;
        /// <summary>The player's script has spawned it, and the server has yet to.</summary>
        public bool IsProvisional => (flags & 256) != 0;
        /// <summary>A character's feet, or any of a car's wheels, are on the ground.</summary>
        public bool IsGrounded => (flags & 16) != 0;
        /// <summary>Its position and its shape stay those of it standing.</summary>
        public bool IsCrouching => (flags & 32) != 0;
        public bool IsSwimming => (flags & 64) != 0;
        public bool IsStunned => (flags & 128) != 0;
    }

    /// <summary>One of a car's wheels, as it is to be drawn now.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Wheel
    {
        /// <summary>In the body's frame, with its travel.</summary>
        public readonly Vec3 Hub;
        public readonly float Radius;
        /// <summary>In rad/s, positive when it rolls forward.</summary>
        public readonly float Spin;
        /// <summary>In rad about the body's +Y, so to the left.</summary>
        public readonly float Steering;
        /// <summary>How far the hub is below where a fully compressed spring has it.</summary>
        public readonly float Travel;
        private readonly uint contact;

        public bool HasContact => contact != 0;
    }

    /// <summary>A snapshot has moved the present position of a predicted body.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Correction
    {
        public readonly BodyId Body;
        /// <summary>Where it had been predicted to be.</summary>
        public readonly DVec3 From;
        public readonly DVec3 To;
    }

    /// <summary>The bodies in view, in no particular order. The next update overwrites them.</summary>
    public readonly struct BodyList
    {
        private readonly Body[] bodies;

        internal BodyList(Body[] bodies, int count) => (this.bodies, Count) = (bodies, count);

        public int Count { get; }

        public ref readonly Body this[int index]
        {
            get
            {
                if ((uint)index >= Count) throw new ArgumentOutOfRangeException(nameof(index));
                return ref bodies[index];
            }
        }

        public Enumerator GetEnumerator() => new Enumerator(this);

        public struct Enumerator
        {
            private readonly BodyList list;
            private int index;

            internal Enumerator(BodyList list) => (this.list, index) = (list, -1);

            public ref readonly Body Current => ref list[index];
            public bool MoveNext() => ++index < list.Count;
        }
    }

    public enum ShapeType : uint { Sphere, Box, Capsule, Cylinder, Plane, Hull, Mesh, HeightField }

    /// <summary>A shape, or one child of a compound. Capsules and cylinders lie along Y.</summary>
    public sealed class ShapePart
    {
        public ShapeType Type;
        /// <summary>In the body's frame.</summary>
        public Vec3 Position;
        public Quat Rotation = Quat.Identity;
        public Vec3 HalfExtents;
        public float Radius;
        /// <summary>Of a capsule, without its caps.</summary>
        public float HalfHeight;
        /// <summary>A plane's points have Normal . x = Distance.</summary>
        public Vec3 Normal;
        public float Distance;
        /// <summary>Of a hull, a mesh or a height field.</summary>
        public Vec3[] Vertices = Array.Empty<Vec3>();
        /// <summary>Three to a triangle, counter-clockwise from outside.</summary>
        public int[] Indices = Array.Empty<int>();
    }

    /// <summary>A glTF file's scene, scaled, then turned, then moved, which puts it in a body's frame.</summary>
    public struct BodyModel
    {
        /// <summary>As the scene names it.</summary>
        public string File;
        /// <summary>Of a GLB, relative to the server's HTTP address.</summary>
        public string Url;
        public DVec3 Position;
        public Quat Rotation;
        public Vec3 Scale;
        /// <summary>For a level's body, its share of the file. Null to draw all of the file.</summary>
        public ModelPart[] Parts;
    }

    /// <summary>One node's own mesh. The instance is -1 for all that the node has.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ModelPart
    {
        public readonly int Node, Instance;
    }
}
