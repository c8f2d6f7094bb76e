namespace Fulcrum.Unity.Logic
{
    /// <summary>Fulcrum's axes are Unity's with z reversed. Each map is its own inverse.</summary>
    internal static class Handedness
    {
        /// <summary>A position, a velocity or a force.</summary>
        public static Vec3 Linear(Vec3 v) => new Vec3(v.X, v.Y, -v.Z);

        public static DVec3 Linear(DVec3 v) => new DVec3(v.X, v.Y, -v.Z);

        /// <summary>An angular velocity or a torque. A mirror also reverses the sense of a turn.</summary>
        public static Vec3 Angular(Vec3 v) => new Vec3(-v.X, -v.Y, v.Z);

        public static Quat Rotation(Quat q) => new Quat(-q.X, -q.Y, q.Z, q.W);
    }
}
