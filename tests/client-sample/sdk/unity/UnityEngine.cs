// A stand-in for the little of Unity that the package uses, written from its scripting reference.
// It lets the components compile and run. It proves nothing of the editor, rendering or importing.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Numerics = System.Numerics;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
}

#if ENABLE_INPUT_SYSTEM
namespace UnityEngine.InputSystem
{
    public enum Key { A, D, E, F, Q, R, S, W, X, Space, LeftShift, UpArrow, DownArrow, LeftArrow, RightArrow }

    public readonly struct KeyControl
    {
        private readonly Key key;

        internal KeyControl(Key key) => this.key = key;
        public bool isPressed => Input.held.Contains((KeyCode)key);
    }

    public sealed class Keyboard
    {
        public static Keyboard current { get; } = new Keyboard();
        public KeyControl this[Key key] => new KeyControl(key);
        public KeyControl wKey => this[Key.W];
    }
}
#endif

namespace UnityEngine
{
    public enum ForceMode { Force = 0, Impulse = 1, VelocityChange = 2, Acceleration = 5 }
    public enum PrimitiveType { Sphere, Capsule, Cylinder, Cube, Plane, Quad }
    public enum KeyCode { A, D, E, F, Q, R, S, W, X, Space, LeftShift, UpArrow, DownArrow, LeftArrow, RightArrow }
    public enum Color { cyan, magenta }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
        public float sqrMagnitude => x * x + y * y + z * z;
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator *(Vector3 a, float s) => new Vector3(a.x * s, a.y * s, a.z * s);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        public static Vector3 operator *(Quaternion q, Vector3 v)
        {
            var turned = Numerics.Vector3.Transform(new Numerics.Vector3(v.x, v.y, v.z), new Numerics.Quaternion(q.x, q.y, q.z, q.w));
            return new Vector3(turned.X, turned.Y, turned.Z);
        }
    }

    public class Object
    {
        public string name = "";
        internal bool destroyed;

        public static bool operator ==(Object a, Object b) => ReferenceEquals(Alive(a), Alive(b));
        public static bool operator !=(Object a, Object b) => !(a == b);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();

        public static GameObject Instantiate(GameObject prefab, Vector3 position, Quaternion rotation)
        {
            var copy = new GameObject(prefab.name);
            copy.transform.SetPositionAndRotation(position, rotation);
            foreach (Component part in prefab.components.Skip(1)) copy.AddComponent(part.GetType());
            return copy;
        }

        public static void Destroy(Object target)
        {
            if (target is GameObject whole)
            {
                foreach (Transform child in whole.transform.children) Destroy(child.gameObject);
                whole.components.ForEach(Destroy);
            }
            if (target is MonoBehaviour script && !script.destroyed)
            {
                script.enabled = false;
                script.Message("OnDestroy")?.Invoke();
            }
            target.destroyed = true;
        }

        private static Object Alive(Object target) => target is { destroyed: false } ? target : null;
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> components = new List<Component>();

        public GameObject(string name = "") => (this.name, transform) = (name, AddComponent<Transform>());

        public Transform transform { get; }

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var made = new GameObject(type.ToString());
            foreach (Type part in new[] { typeof(MeshFilter), typeof(MeshRenderer), typeof(Collider) }) made.AddComponent(part);
            return made;
        }

        public T GetComponent<T>() => components.Where(part => part != null).OfType<T>().FirstOrDefault();
        public bool TryGetComponent<T>(out T found) => (found = GetComponent<T>()) != null;
        public T AddComponent<T>() where T : Component => (T)AddComponent(typeof(T));

        public Component AddComponent(Type type)
        {
            Type needed = type.GetCustomAttribute<RequireComponent>()?.type;
            if (needed != null && !components.Any(needed.IsInstanceOfType)) AddComponent(needed);
            var part = (Component)Activator.CreateInstance(type, true);
            part.gameObject = this;
            components.Add(part);
            if (part is MonoBehaviour script) PlayerLoop.Add(script);
            return part;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject;

        public Transform transform => gameObject.transform;
        public T GetComponent<T>() => gameObject.GetComponent<T>();
    }

    public class MonoBehaviour : Component
    {
        private bool isEnabled = true;

        public bool enabled
        {
            get => isEnabled;
            set
            {
                if (isEnabled && !value) Message("OnDisable")?.Invoke();
                isEnabled = value;
            }
        }

        internal Action Message(string method) =>
            GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic)?.CreateDelegate<Action>(this);
    }

    /// <summary>A parent does not move its children here.</summary>
    public sealed class Transform : Component
    {
        public Vector3 position, localPosition, localScale;
        public Quaternion rotation, localRotation;
        internal readonly List<Transform> children = new List<Transform>();

        public void SetParent(Transform parent, bool worldPositionStays) => parent.children.Add(this);
        public void SetPositionAndRotation(Vector3 at, Quaternion turn) => (position, rotation) = (at, turn);
        public Vector3 TransformPoint(Vector3 point) => position + rotation * point;
    }

    /// <summary>Calls scripts in Unity's order, with no fixed step unless a test asks for one.</summary>
    internal static class PlayerLoop
    {
        private static (int Order, MonoBehaviour Script, Action Call)[] calls = { };

        public static void Add(MonoBehaviour script)
        {
            script.Message("Awake")?.Invoke();
            int order = script.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0;
            calls = calls.Append((order, script, script.Message("Update")))
                .Append((order + 100000, script, script.Message("LateUpdate")))
                .Where(call => call.Item3 != null).OrderBy(call => call.Item1).ToArray();
        }

        /// <summary>
        /// As a recompile during play: scripts are disabled, keep only the fields that Unity can
        /// serialise, and are enabled again with no Awake.
        /// </summary>
        public static void Reload()
        {
            const BindingFlags own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;
            static bool IsKept(Type type) =>
                type.IsPrimitive || type.IsEnum || type == typeof(string) || type == typeof(Vector3) ||
                type.IsSubclassOf(typeof(Object)) || (type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>));

            MonoBehaviour[] scripts = calls.Select(call => call.Script).Distinct().Where(script => script.enabled).ToArray();
            foreach (MonoBehaviour script in scripts) script.enabled = false;
            foreach (MonoBehaviour script in scripts)
            {
                object fresh = Activator.CreateInstance(script.GetType(), true);
                foreach (FieldInfo field in script.GetType().GetFields(own).Where(field => field.IsInitOnly || !IsKept(field.FieldType)))
                {
                    field.SetValue(script, field.GetValue(fresh));
                }
                script.enabled = true;
            }
        }

        public static void Frame()
        {
            foreach (var (_, script, call) in calls)
            {
                if (script.enabled) call();
            }
        }
    }

    public sealed class Mesh : Object
    {
        public Rendering.IndexFormat indexFormat;
        public Vector3[] vertices;
        public int[] triangles;

        public void RecalculateNormals() { }
    }

    public sealed class Material : Object { }
    public sealed class Collider : Component { }
    public sealed class Rigidbody : Component { public bool isKinematic; }
    public sealed class MeshFilter : Component { public Mesh sharedMesh; }
    public sealed class MeshRenderer : Component { public Material sharedMaterial; }
    public sealed class Camera : Component { public static Camera main; }

    public static class Application { public static bool runInBackground; }
    public static class Time { public static float fixedDeltaTime = 0.02f; }

    public static class Input
    {
        internal static readonly HashSet<KeyCode> held = new HashSet<KeyCode>();

#if ENABLE_LEGACY_INPUT_MANAGER
        public static bool GetKey(KeyCode key) => held.Contains(key);
#endif
    }

    public static class Debug
    {
        internal static string last;

        public static void LogWarning(object message, Object context) => last = message.ToString();
        public static void LogException(Exception error, Object context) => last = error.Message;
    }

    public static class GUILayout
    {
        internal static string last;

        public static void Label(string text) => last = text;
    }

    public static class Gizmos
    {
        public static Color color;
        internal static Vector3 lastRay;

        public static void DrawRay(Vector3 from, Vector3 direction) => lastRay = direction;
        public static void DrawLine(Vector3 from, Vector3 to) { }
        public static void DrawSphere(Vector3 centre, float radius) { }
    }

    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string path) { } }
    public sealed class DisallowMultipleComponent : Attribute { }
    public sealed class HeaderAttribute : Attribute { public HeaderAttribute(string text) { } }
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }

    public sealed class RequireComponent : Attribute
    {
        internal readonly Type type;

        public RequireComponent(Type type) => this.type = type;
    }

    public sealed class DefaultExecutionOrder : Attribute
    {
        public readonly int order;

        public DefaultExecutionOrder(int order) => this.order = order;
    }
}
