using Fulcrum.Unity.Logic;
using UnityEngine;

namespace Fulcrum.Unity
{
    /// <summary>Between Fulcrum's right-handed values and Unity's left-handed ones.</summary>
    public static class Conversions
    {
        /// <summary>A position, a velocity or a force.</summary>
        public static Vector3 ToUnity(this Vec3 v) => Handedness.Linear(v).AsVector3();
        public static Vector3 ToUnity(this DVec3 v) => new Vec3((float)v.X, (float)v.Y, (float)v.Z).ToUnity();
        /// <summary>An angular velocity or a torque.</summary>
        public static Vector3 ToUnityAngular(this Vec3 v) => Handedness.Angular(v).AsVector3();
        public static Quaternion ToUnity(this Quat q) => Handedness.Rotation(q).AsQuaternion();

        public static Vec3 ToFulcrum(this Vector3 v) => Handedness.Linear(v.AsVec3());
        public static Vec3 ToFulcrumAngular(this Vector3 v) => Handedness.Angular(v.AsVec3());
        public static DVec3 ToFulcrumPosition(this Vector3 v) => Handedness.Linear(new DVec3(v.x, v.y, v.z));

        // These change only the type.
        internal static Vector3 AsVector3(this Vec3 v) => new Vector3(v.X, v.Y, v.Z);
        internal static Quaternion AsQuaternion(this Quat q) => new Quaternion(q.X, q.Y, q.Z, q.W);
        internal static Vec3 AsVec3(this Vector3 v) => new Vec3(v.x, v.y, v.z);

        internal static PushMode AsPushMode(this ForceMode mode) => mode switch
        {
            ForceMode.Acceleration => PushMode.Acceleration,
            ForceMode.Impulse => PushMode.Impulse,
            ForceMode.VelocityChange => PushMode.VelocityChange,
            _ => PushMode.Force,
        };
    }
}
