using System;
using System.Linq;
using Fulcrum;
using Fulcrum.Unity;
using UnityEngine;
using static Check;

/// <summary>Runs the components on a stand-in for Unity, against ../game and `space`.</summary>
internal static class ComponentTests
{
    /// <summary>The body has 2.5 kg and 1 kg m^2, and a fixed step is 0.02 s.</summary>
    public static void EachForceModeActsAsOnARigidbody()
    {
        using var game = new Game();
        FulcrumBody body = game.Join();
        body.AddForce(new Vector3(125, 0, 0));
        body.AddForce(new Vector3(0, 0, 50), ForceMode.Acceleration);
        body.AddForce(new Vector3(0, 0, 5), ForceMode.Impulse);
        body.AddRelativeForce(new Vector3(0, 0, 4), ForceMode.VelocityChange);
        body.AddTorque(new Vector3(50, 100, 150));
        Until(() => body.Velocity.x > 0.99f);
        Near(body.Velocity, 1, 0, 7);
        Near(body.AngularVelocity, 1, 2, 3);
        Check.Near(body.State.Velocity, 1, 0, -7);
        Until(() => body.transform.position.z > 1);
        body.Message("OnDrawGizmos")();
        Near(Gizmos.lastRay, 1, 2, 3);
    }

    public static void PushingTheNoseToTheRightTurnsItRight()
    {
        using var game = new Game();
        FulcrumBody body = game.Join();
        body.AddForceAtPosition(new Vector3(0.5f, 0, 0), body.transform.position + new Vector3(0, 0, 2), ForceMode.Impulse);
        Until(() => body.AngularVelocity.y > 0.1f && Math.Abs(Nose(body).x) > 0.2f);
        Near(body.AngularVelocity, 0, 1, 0);
        True(Nose(body).x > 0);
    }

    public static void ObjectsFollowTheBodiesAndTheRules()
    {
        using var game = new Game();
        var marked = new GameObject();
        marked.AddComponent<Camera>();
        marked.AddComponent<Rigidbody>();
        game.Bodies.prefabs.Add(new PrefabRule { name = "ba*", owner = Ownership.Own, prefab = marked });
        game.Bodies.prefabs.Add(new PrefabRule { name = "floor" });
        game.Join();
        Until(() => new[] { "ball", "floor", "tent", "tool" }.All(name => game.Child(name) != null));
        Transform ball = game.Child("ball");
        Near(ball.position, 1, -20, -3);
        Near(ball.rotation * new Vector3(1, 0, 0), 0.28, 0, 0.96);
        Near(ball.children[0].children[0].localScale, 0.5, 0.5, 0.5);
        Equal((game.Child("floor").children.Count, game.Child("tool").children.Count), (0, 4));
        Mesh tent = game.Child("tent").children[0].children[0].GetComponent<MeshFilter>().sharedMesh;
        Equal(tent.triangles.Length, 3);

        game.Connection.Client.Send("reshape");
        Until(() => ball == null);
        Near(game.Child("ball").children[0].children[0].localScale, 1, 1, 1);
        game.Connection.Client.Send("give");
        Until(() => game.Child("ball").GetComponent<Camera>() != null);
        True(game.Child("ball").GetComponent<Rigidbody>().isKinematic && Application.runInBackground);
        game.Connection.Client.Send("remove");
        Until(() => game.Child("tent") == null && tent == null);

        game.Connection.enabled = false;
        PlayerLoop.Frame();
        True(game.Child("tool") == null && game.Bodies.Own == null);
    }

    public static void APredictedSpawnKeepsItsObjectAsTheServerTakesOver()
    {
        using var game = new Game();
        game.Connection.addedDelay = 200;
        FulcrumBody body = game.Join();
        int shots = 0;
        game.Connection.EventReceived += next => shots += next.Type == ClientEventType.Effect && next.Predicted ? 1 : 0;
        game.Connection.Client.Send("arm");
        Until(() => body.ScriptState != null && body.State.IsPredicted);
        game.Connection.SetInput(default, default, (Buttons)1);
        Until(() => game.Child("pellet") != null);
        FulcrumBody pellet = game.Child("pellet").GetComponent<FulcrumBody>();
        Equal((pellet.State.IsProvisional, shots, body.ScriptState), (true, 1, "{\"shots\":1}"));
        Until(() => pellet == null || !pellet.State.IsProvisional);
        True(pellet != null && game.Bodies.Find(pellet.State.Id) == pellet);
        Until(() => pellet == null);
        True(game.Child("pellet") == null && shots == 1);
    }

    public static void FailuresReachTheConsole()
    {
        using var game = new Game("ws://127.0.0.1");
        PlayerLoop.Frame();
        True(!game.Connection.enabled && Debug.last.Contains("must start with udp://"));

        (game.Connection.address, game.Connection.room, game.Connection.enabled) = (Addresses[0], "elsewhere", true);
        game.Connection.EventReceived += next => game.Connection.enabled = next.Type != ClientEventType.Disconnected;
        Until(() => !game.Connection.enabled);
        True(Debug.last.Contains("no_such_room"));
    }

    public static void TheManualsScriptPushesWithoutAllocating()
    {
        using var game = new Game();
        FulcrumBody body = game.Join();
        Action fixedUpdate = game.Bodies.gameObject.AddComponent<Pusher>().Message("FixedUpdate");
        Input.held.Add(KeyCode.W);
        fixedUpdate();
        Until(() => body.Velocity.z > 0);
        int frames = 0;
        AllocatesNothing(() =>
        {
            if (++frames % 10 == 0) fixedUpdate();
            PlayerLoop.Frame();
        });
    }

    public static void TheSampleFliesAShip()
    {
        using var game = new Game(Addresses[1]);
        var pilot = game.Bodies.gameObject.AddComponent<ShipPilot>();
        Camera.main = new GameObject().AddComponent<Camera>();
        bool fired = false;
        game.Connection.EventReceived += next => fired |= next.Name == "beam";
        Until(() => game.Bodies.Own != null);
        FulcrumBody ship = game.Bodies.Own;
        True(Camera.main.transform.position.z < ship.transform.position.z);

        Input.held.UnionWith(new[] { KeyCode.W, KeyCode.Space });
        Until(() => fired && ship.State.IsPredicted && ship.Velocity.z > 1);
        Input.held.Clear();
        Input.held.Add(KeyCode.RightArrow);
        Until(() => Math.Abs(Nose(ship).x) > 0.1f);
        True(Nose(ship).x > 0);
        pilot.Message("OnGUI")();
        True(GUILayout.last.Contains("Player"));
    }

    public static void InputThatIsSetBeforeConnectingIsHeld()
    {
        using var game = new Game(Addresses[1]);
        game.Connection.SetInput(new Vector3(0, 1, 0));
        FulcrumBody ship = game.Join();
        Until(() => ship.Velocity.y > 1);
    }

    public static void PlayGoesOnAfterARecompile()
    {
        using var game = new Game(Addresses[1]);
        game.Bodies.gameObject.AddComponent<ShipPilot>();
        FulcrumBody before = game.Join();
        PlayerLoop.Reload();
        True(before == null && game.Bodies.Own == null);
        FulcrumBody after = game.Join();
        Input.held.Add(KeyCode.R);
        Until(() => after.Velocity.y > 1);
    }

    private static Vector3 Nose(FulcrumBody body) => body.transform.rotation * new Vector3(0, 0, 1);
    private static void Until(Func<bool> done) => Check.Until(PlayerLoop.Frame, done);
    private static void Near(Vector3 v, double x, double y, double z) => Check.Near(v.AsVec3(), x, y, z);

    private sealed class Game : IDisposable
    {
        public readonly FulcrumBodies Bodies = new GameObject().AddComponent<FulcrumBodies>();

        public Game(string address = null) => Connection.address = address ?? Addresses[0];

        public FulcrumConnection Connection => Bodies.GetComponent<FulcrumConnection>();

        public FulcrumBody Join()
        {
            Until(() => Bodies.Own != null);
            return Bodies.Own;
        }

        public Transform Child(string name) =>
            Bodies.transform.children.FirstOrDefault(child => child != null && child.gameObject.name == name);

        public void Dispose()
        {
            Input.held.Clear();
            UnityEngine.Object.Destroy(Bodies.gameObject);
        }
    }
}
