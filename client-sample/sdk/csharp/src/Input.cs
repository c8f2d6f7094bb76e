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
        Crouch = 1 << 21,
    }

    /// <summary>Where a player looks, in the world frame.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Aim
    {
        /// <summary>Radians to the left of -z.</summary>
        public float Yaw;
        /// <summary>Radians upwards.</summary>
        public float Pitch;

        public Aim(float yaw, float pitch)
        {
            Yaw = yaw;
            Pitch = pitch;
        }

        /// <summary>Along a direction of any length.</summary>
        public static Aim Along(Vec3 direction)
        {
            double x = direction.X, z = direction.Z;
            return new Aim((float)Math.Atan2(-x, -z), (float)Math.Atan2(direction.Y, Math.Sqrt(x * x + z * z)));
        }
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
        private Aim aim;
        private ulong hasAim;

        /// <summary>Null if the player does not aim.</summary>
        public Aim? Aim
        {
            get => hasAim != 0 ? aim : (Aim?)null;
            set
            {
                aim = value ?? default;
                hasAim = value.HasValue ? 1ul : 0ul;
            }
        }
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
