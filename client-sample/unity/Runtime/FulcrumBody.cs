using Fulcrum.Unity.Logic;
using UnityEngine;

namespace Fulcrum.Unity
{
    /// <summary>
    /// Stands in for a Rigidbody, on each object that FulcrumBodies makes. Forces act on the player's
    /// own bodies that have a "direct" controller, within its limits. Add them in FixedUpdate.
    /// </summary>
    [AddComponentMenu("Fulcrum/Fulcrum Body")]
    [DisallowMultipleComponent]
    public sealed class FulcrumBody : MonoBehaviour
    {
        // These are set after a prefab's Awake, and before its Start.
        public FulcrumConnection Connection { get; internal set; }
        /// <summary>In Fulcrum's axes.</summary>
        public Body State { get; private set; }

        public Vector3 Velocity => State.Velocity.ToUnity();
        public Vector3 AngularVelocity => State.AngularVelocity.ToUnityAngular();
        /// <summary>The server's newest word. The Transform is behind it, or ahead if predicted.</summary>
        public Vector3 ServerPosition => State.ServerPosition.ToUnity();
        public Quaternion ServerRotation => State.ServerRotation.ToUnity();

        /// <summary>Its movement script's state as JSON, or null unless it is the player's own, and has one.</summary>
        public string ScriptState => Connection != null ? Connection.Client?.GetState(State.Id) : null;

        public void AddForce(Vector3 force, ForceMode mode = ForceMode.Force) =>
            Send(Pushes.Force(force.AsVec3(), mode.AsPushMode(), Frame.World));

        public void AddRelativeForce(Vector3 force, ForceMode mode = ForceMode.Force) =>
            Send(Pushes.Force(force.AsVec3(), mode.AsPushMode(), Frame.Body));

        public void AddTorque(Vector3 torque, ForceMode mode = ForceMode.Force) =>
            Send(Pushes.Torque(torque.AsVec3(), mode.AsPushMode(), Frame.World));

        public void AddRelativeTorque(Vector3 torque, ForceMode mode = ForceMode.Force) =>
            Send(Pushes.Torque(torque.AsVec3(), mode.AsPushMode(), Frame.Body));

        public void AddForceAtPosition(Vector3 force, Vector3 position, ForceMode mode = ForceMode.Force) =>
            Send(Pushes.ForceAt(force.AsVec3(), new DVec3(position.x, position.y, position.z), mode.AsPushMode(),
                State.Position, State.Rotation));

        internal void Show(in Body body)
        {
            State = body;
            transform.SetPositionAndRotation(body.Position.ToUnity(), body.Rotation.ToUnity());
        }

        private void Send(Push push)
        {
            Client client = Connection != null ? Connection.Client : null;
            // Pushes would pile up during a reconnect, and then all act at once.
            if (client?.State != ClientState.Joined || Pushes.IsZero(push)) return;
            push.Body = State.Id;
            client.Push(Pushes.OverStep(push, Time.fixedDeltaTime, client.Room.Value.TickRate));
        }

        /// <summary>A line back to where the server last had a predicted body.</summary>
        private void OnDrawGizmosSelected()
        {
            if (!State.IsPredicted) return;
            Gizmos.color = Color.cyan;
            Gizmos.DrawLine(transform.position, ServerPosition);
            Gizmos.DrawSphere(ServerPosition, 0.05f);
        }

        /// <summary>The axis of the spin, a metre for each radian a second, with a ball at its tip.</summary>
        private void OnDrawGizmos()
        {
            if (AngularVelocity.sqrMagnitude < 1e-4f) return;
            Gizmos.color = Color.magenta;
            Gizmos.DrawRay(transform.position, AngularVelocity);
            Gizmos.DrawSphere(transform.position + AngularVelocity, 0.05f);
        }
    }
}
