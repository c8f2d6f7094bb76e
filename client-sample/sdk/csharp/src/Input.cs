using System;
using System.Runtime.InteropServices;

namespace Fulcrum
{
    public enum Frame : uint { World, Body }

    /// <summary>Those that controllers read. The lowest 16 bits are left to games.</summary>
    [Flags]
    public enum Buttons : uint
    {
        None = 0,
        Jump = 1 << 16,
        Run = 1 << 17,
        Brake = 1 << 18,
        Boost = 1 << 19,
        Handbrake = 1 << 20,
    }

    /// <summary>What a player holds from tick to tick. The default is neutral.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct HeldInput
    {
        /// <summary>The player's first body, if it names none.</summary>
        public BodyId Body;
        /// <summary>The controller's axes x, y and z, each from -1 to 1.</summary>
        public Vec3 Move;
        /// <summary>Its pitch, yaw and roll, likewise.</summary>
        public Vec3 Turn;
        public Vec3 Force;
        public Vec3 Torque;
        /// <summary>Of the force and the torque.</summary>
        public Frame Frame;
        public Buttons Buttons;
    }

    public enum PushKind : uint { Force, ForceAtPoint, Torque }

    public enum PushMode : uint { Force, Acceleration, Impulse, VelocityChange }

    /// <summary>A force or a torque that acts on an exact number of ticks.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Push
    {
        /// <summary>The player's first body, if it names none.</summary>
        public BodyId Body;
        public DVec3 Point;
        public Vec3 Vector;
        public PushKind Kind;
        public PushMode Mode;
        /// <summary>Of the vector and the point.</summary>
        public Frame Frame;
        /// <summary>0 means 1.</summary>
        public ulong Ticks;
    }
}
