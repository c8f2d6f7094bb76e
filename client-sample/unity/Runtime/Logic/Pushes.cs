using System;

namespace Fulcrum.Unity.Logic
{
    /// <summary>Makes Fulcrum's pushes of Unity's forces, which are in Unity's axes.</summary>
    internal static class Pushes
    {
        public static Push Force(Vec3 force, PushMode mode, Frame frame) =>
            new Push { Vector = Handedness.Linear(force), Mode = mode, Frame = frame };

        public static Push Torque(Vec3 torque, PushMode mode, Frame frame) =>
            new Push { Kind = PushKind.Torque, Vector = Handedness.Angular(torque), Mode = mode, Frame = frame };

        /// <summary>
        /// The body will have moved on when this acts, and a point left behind in the world would gain
        /// a lever arm. So force and point go in the frame of the body as it is drawn.
        /// </summary>
        public static Push ForceAt(Vec3 force, DVec3 position, PushMode mode, DVec3 bodyPosition, Quat bodyRotation)
        {
            DVec3 point = Handedness.Linear(position);
            var offset = new Vec3(
                (float)(point.X - bodyPosition.X), (float)(point.Y - bodyPosition.Y), (float)(point.Z - bodyPosition.Z));
            Vec3 arm = Unrotate(bodyRotation, offset);
            return new Push
            {
                Kind = PushKind.ForceAtPoint,
                Vector = Unrotate(bodyRotation, Handedness.Linear(force)),
                Point = new DVec3(arm.X, arm.Y, arm.Z),
                Mode = mode,
                Frame = Frame.Body,
            };
        }

        /// <summary>
        /// In Unity a force lasts one fixed step, which is seldom a whole number of the server's
        /// ticks. This spreads the same impulse over the fewest ticks that cover the step.
        /// </summary>
        public static Push OverStep(Push push, float step, float tickRate)
        {
            if (push.Mode == PushMode.Impulse || push.Mode == PushMode.VelocityChange) return push;
            float length = step * tickRate;
            // A step of 1/60 s is often typed as 0.0167.
            push.Ticks = (ulong)Math.Max(Math.Ceiling(length - 0.01), 1);
            float share = length / push.Ticks;
            push.Vector = new Vec3(push.Vector.X * share, push.Vector.Y * share, push.Vector.Z * share);
            return push;
        }

        public static bool IsZero(in Push push) => push.Vector.X == 0 && push.Vector.Y == 0 && push.Vector.Z == 0;

        /// <summary>v + 2 u x (u x v + w v), where (u, w) is the inverse of the rotation.</summary>
        private static Vec3 Unrotate(Quat q, Vec3 v)
        {
            var u = new Vec3(-q.X, -q.Y, -q.Z);
            Vec3 t = Cross(u, v);
            t = Cross(u, new Vec3(t.X + q.W * v.X, t.Y + q.W * v.Y, t.Z + q.W * v.Z));
            return new Vec3(v.X + 2 * t.X, v.Y + 2 * t.Y, v.Z + 2 * t.Z);
        }

        private static Vec3 Cross(Vec3 a, Vec3 b) =>
            new Vec3(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);
    }
}
