using System;
using System.Runtime.InteropServices;

namespace Fulcrum
{
    // Units are metres, kilograms, seconds and radians. Axes are right-handed, with +Y up.

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Vec3
    {
        public readonly float X, Y, Z;

        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct DVec3
    {
        public readonly double X, Y, Z;

        public DVec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Quat
    {
        public static readonly Quat Identity = new Quat(0, 0, 0, 1);

        public readonly float X, Y, Z, W;

        public Quat(float x, float y, float z, float w) => (X, Y, Z, W) = (x, y, z, w);
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");
    }

    /// <summary>Names a body, and never its successor. The default names none.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct BodyId : IEquatable<BodyId>
    {
        internal readonly ulong Bits;

        internal BodyId(ulong bits) => Bits = bits;

        /// <summary>The id that the rules and the HTTP API give. A later body may reuse it.</summary>
        public uint Index => (uint)Bits;
        public bool IsNone => Bits == 0;

        public static bool operator ==(BodyId a, BodyId b) => a.Bits == b.Bits;
        public static bool operator !=(BodyId a, BodyId b) => a.Bits != b.Bits;
        public bool Equals(BodyId other) => this == other;
        public override bool Equals(object other) => other is BodyId id && this == id;
        public override int GetHashCode() => (int)Index;
        public override string ToString() => IsNone ? "no body" : $"body {Index}";
    }
}
