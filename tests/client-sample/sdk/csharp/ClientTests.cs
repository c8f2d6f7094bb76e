using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Runtime.Versioning;
using Fulcrum;
using static Check;

/// <summary>Plays the game in ../game.</summary>
internal static class ClientTests
{
    public static void TheBindingIsNetStandard()
    {
        var target = typeof(Client).Assembly.GetCustomAttribute<TargetFrameworkAttribute>();
        Equal(target.FrameworkName, ".NETStandard,Version=v2.0");
    }

    /// <summary>The C test pins the same layouts.</summary>
    public static void StructsHaveTheSizesOfThoseInC()
    {
        var sizes = new[]
        {
            ("Native+ClientDef", 80), ("Native+Closure", 24), ("HeldInput", 80), ("Push", 64), ("Body", 176), ("Correction", 56), ("Wheel", 32),
            ("Native+Shape", 96), ("Native+Room", 40), ("Native+Player", 16), ("ClientStats", 120), ("Native+Event", 160),
        };
        foreach (var (name, size) in sizes)
        {
            Equal((name, Marshal.SizeOf(typeof(Client).Assembly.GetType("Fulcrum." + name))), (name, size));
        }
    }

    public static void MistakesThrowAndNameTheirCause()
    {
        Throws<FulcrumException>(() => Connect(new ClientOptions(), "localhost"), "must start with udp://");
        Throws<ArgumentException>(() => Connect(new ClientOptions { AddedLoss = 5 }), "added_loss");
        Throws<ArgumentException>(() => Connect(new ClientOptions { Smoothing = TimeSpan.FromSeconds(-2) }), "smoothing");
        Client client = Connect(new ClientOptions());
        Throws<ArgumentException>(() => client.Push(new Push { Vector = new Vec3(float.NaN, 0, 0) }), "finite");
        True(!client.Send("echo") && client.Room == null && client.OwnBody == null && client.Closure == null);
        client.Dispose();
        client.Dispose();
        Equal(client.State, ClientState.Closed);
        Throws<ObjectDisposedException>(client.Update, "");
    }

    public static void ARefusalAndAKickSayWhy()
    {
        using Client lost = Connect(new ClientOptions { Room = "elsewhere" });
        Until(lost.Update, () => lost.State == ClientState.Closed);
        True(lost.Closure is { Code: "no_such_room", ByServer: true });

        using Client client = Join(new ClientOptions());
        client.Send("kick");
        ClientEvent kick = Await(client, ClientEventType.Disconnected);
        Equal((kick.Name, kick.Text, kick.Retrying), ("kicked", "as asked", false));
        Equal(client.Closure.ToString(), "as asked (kicked)");
    }

    public static void TheRoomIsSeen()
    {
        using Client client = Join(new ClientOptions { Name = "Zoë 🚀" });
        RoomInfo room = client.Room.Value;
        True(room is { Name: "default", TickRate: 60, Role: Role.Player } && room.Extras.Contains("stars"));
        var players = new List<PlayerInfo>();
        client.GetPlayers(players);
        Equal(players.Single(player => player.Id == room.Player).Name, "Zoë 🚀");
        var keys = new List<string>();
        client.GetPropertyKeys(keys);
        True(keys.Single() == "score" && client.GetProperty("score").Contains("red") && client.GetProperty("x") == null);
        client.Send("pay", "");
        Until(client.Update, () => client.GetPlayerProperty("coins", room.Player) == "3");
        client.GetPlayerPropertyKeys(keys, room.Player);
        Equal(keys.Single(), "coins");
        True(client.OwnBody is { IsOwn: true, IsSensor: false, Type: BodyType.Dynamic, Controller: ControllerType.Direct });

        Body ball = Named(client, "ball").Value;
        Near(ball.Position, 1, -20, 3);
        True(Math.Abs(ball.Rotation.Y * ball.Rotation.W - 0.48) < 0.01 && client.GetExtras(ball.Id).Contains("red"));
        True(client.GetModel(ball.Id) is { File: "ball.gltf", Position: { Y: -1 }, Scale: { Z: 2 }, Parts: null } model
             && model.Url.StartsWith("assets/"));
        ShapePart[] tool = client.GetShape(Named(client, "tool").Value.Id);
        Equal(string.Join(" ", tool.Select(part => part.Type)), "Box Capsule Cylinder Hull");
        Near(tool[0].HalfExtents, 1, 2, 3);
        Equal((tool[1].Position.Z, tool[1].Radius, tool[1].HalfHeight), (5, 0.5f, 1));
        Equal((tool[3].Vertices.Length, tool[3].Indices.Length), (5, 18));

        using Client again = Join(new ClientOptions { Token = client.ResumeKey });
        Equal(again.OwnBody.Value.Id, client.OwnBody.Value.Id);
        again.Leave();
        Equal(again.State, ClientState.Closed);
    }

    public static void AnAimIsSentAndWheelsAreSeen()
    {
        using Client client = Join(new ClientOptions());
        client.SetInput(new HeldInput { Force = new Vec3(50, 0, 0), Aim = Aim.Along(new Vec3(-1, 1, 0)) });
        Until(client.Update, () => client.OwnBody.Value.ServerVelocity.X > 0);
        client.Send("aim");
        Equal(Await(client, ClientEventType.Message).Text, "\"1.5708 0.7854\"");

        client.Send("park");
        Until(client.Update, () => Named(client, "walker") is { IsGrounded: true } && Named(client, "car") is { IsGrounded: true });
        var wheels = new List<Wheel>();
        client.GetWheels(Named(client, "car").Value.Id, wheels);
        True(wheels.Count == 4 && wheels[3] is { HasContact: true, Radius: 0.35f, Steering: 0 });
        Near(wheels[3].Hub, 0.85, -0.3, 1.3);
        client.Send("stun");
        Until(client.Update, () => Named(client, "walker") is { IsStunned: true, IsGrounded: false, IsCrouching: false, IsSwimming: false });
        client.Send("clear");
        Until(client.Update, () => Named(client, "car") == null);
    }

    /// <summary>The body has 2.5 kg and 1 kg m^2, and a tick is 1/60 s.</summary>
    public static void PushesActExactlyOnABadNetwork()
    {
        using Client client = Join(new ClientOptions { AddedDelay = TimeSpan.FromSeconds(0.02), AddedLoss = 0.1f });
        client.Push(new Push { Vector = new Vec3(15, 0, 0), Ticks = 10 });
        client.Push(new Push
        {
            Kind = PushKind.ForceAtPoint, Mode = PushMode.Impulse, Frame = Frame.Body,
            Vector = new Vec3(0, 0, 2.5f), Point = new DVec3(0, 2, 0),
        });
        Until(client.Update, () => client.OwnBody.Value.Velocity.X > 0.99f);
        Near(client.OwnBody.Value.Velocity, 1, 0, 1);
        Near(client.OwnBody.Value.AngularVelocity, 5, 0, 0);

        client.SetInput(new HeldInput { Move = new Vec3(1, 0, -1), Turn = new Vec3(0, 1, 0), Force = new Vec3(0, -50, 0) });
        Until(client.Update, () => client.OwnBody.Value.Velocity.Y < -1);
        client.Send("input");
        Equal(Await(client, ClientEventType.Message).Text, "[1,0,-1,0,1,0]");
        Until(client.Update, () => client.Stats.RoundTrip > 0.039f);
    }

    public static void PredictionReportsItsCorrections()
    {
        using Client client = Join(new ClientOptions
        {
            MaxPredictedBodies = 0, Smoothing = TimeSpan.Zero, AddedDelay = TimeSpan.FromSeconds(0.1),
        });
        Until(client.Update, () => client.OwnBody.Value.IsPredicted);
        True(client.Stats is { Predicting: true, PredictedBodies: 1 });
        client.Send("shove");
        var made = new System.Collections.Generic.List<Correction>();
        Until(() => { client.Update(); client.GetCorrections(made); }, () => made.Count > 0 && made[0].To.Z - made[0].From.Z > 0.5);
        Body own = client.OwnBody.Value;
        True(made[0].Body == own.Id && own.ServerPosition.Z < own.Position.Z && own.ServerVelocity.Z > 3);
        client.Send("weigh_down");
        Equal(client.GetName(Await(client, ClientEventType.BodyChanged).Body), "ball");
        ClientStats stats = client.Stats;
        True(stats.Corrections > 0 && stats.ReplayedTicks > 0 && stats.LargestCorrection >= stats.LastCorrection);
    }

    public static void AScriptIsPredicted()
    {
        using Client client = Join(new ClientOptions { AddedDelay = TimeSpan.FromSeconds(0.1) });
        BodyId self = client.OwnBody.Value.Id;
        client.Send("arm");
        Until(client.Update, () => client.GetState(self) != null && client.Stats.Predicting);
        Equal(client.OwnBody.Value.Controller, ControllerType.Script);
        client.SetInput(new HeldInput { Buttons = (Buttons)1 });
        ClientEvent shot = Await(client, ClientEventType.Effect);
        Equal((shot.Name, shot.Text, shot.Body, shot.Predicted), ("shot", "{\"n\":1}", self, true));
        Equal((client.GetState(self), client.ScriptError), ("{\"shots\":1}", ""));
        Body pellet = Named(client, "pellet").Value;
        True(pellet.IsProvisional);
        Until(client.Update, () => Named(client, "pellet")?.Replaces == pellet.Id);
        Until(client.Update, () => Named(client, "pellet") == null);
    }

    public static void ALongMessageComesBackWhole()
    {
        using Client client = Join(new ClientOptions());
        string text = $"\"{new string('é', 3000)}\"";
        True(client.Send("echo", text));
        ClientEvent echo = Await(client, ClientEventType.Message);
        Equal((echo.Name, echo.Text, echo.Tick > 0), ("echo", text, true));
    }

    public static void AFrameAllocatesNothing()
    {
        using Client client = Join(new ClientOptions());
        client.Send("chatter");
        Await(client, ClientEventType.Message);
        var (players, keys) = (new List<PlayerInfo>(), new List<string>());
        int frames = 0, messages = 0;
        double sum = 0;
        AllocatesNothing(() =>
        {
            client.SetInput(new HeldInput { Torque = new Vec3(0, ++frames % 2, 0) });
            client.Push(new Push { Vector = new Vec3(1, 0, 0) });
            if (frames % 20 == 0) client.Send("echo", "1");
            client.Update();
            while (client.TryPollEvent(out ClientEvent next)) messages += next.Name == "tick" ? 1 : 0;
            foreach (ref readonly Body body in client.Bodies) sum += body.Position.X + client.GetName(body.Id).Length;
            sum += client.OwnBody.Value.Position.X + client.Stats.RoundTrip + client.Room.Value.TickRate;
            sum += client.GetProperty("score").Length + (int)client.State + (client.Closure == null ? 0 : 1);
            client.GetPlayers(players);
            client.GetPropertyKeys(keys);
        });
        True(messages > 10 && sum > 0);
    }

    private static Client Connect(ClientOptions options, string address = null)
    {
        options.Address = address ?? Addresses[0];
        return new Client(options);
    }

    private static Client Join(ClientOptions options)
    {
        Client client = Connect(options);
        Until(client.Update, () => client.OwnBody != null && Named(client, "ball") != null && Named(client, "tool") != null);
        return client;
    }

    private static Body? Named(Client client, string name)
    {
        foreach (Body body in client.Bodies)
        {
            if (client.GetName(body.Id) == name) return body;
        }
        return null;
    }

    private static ClientEvent Await(Client client, ClientEventType type)
    {
        ClientEvent next = default;
        Until(client.Update, () =>
        {
            while (client.TryPollEvent(out next) && next.Type != type) { }
            return next.Type == type;
        });
        return next;
    }
}
