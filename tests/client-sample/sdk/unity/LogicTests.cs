using System;
using System.Linq;
using System.Numerics;
using Fulcrum;
using Fulcrum.Unity.Logic;
using static Check;

/// <summary>Holds the conversions to the algebra of System.Numerics, with no server and no Unity.</summary>
internal static class LogicTests
{
    private static readonly Random Seeded = new Random(1);

    public static void TurningAndMirroringCommute()
    {
        for (int i = 0; i < 100; ++i)
        {
            var (q, v) = (AnyRotation(), AnyVector());
            Same(Turn(Handedness.Rotation(q), Handedness.Linear(v)), Handedness.Linear(Turn(q, v)));
        }
    }

    public static void ATorqueStaysTheCrossProductOfArmAndForce()
    {
        for (int i = 0; i < 100; ++i)
        {
            var (arm, force) = (AnyVector(), AnyVector());
            Same(Cross(Handedness.Linear(arm), Handedness.Linear(force)), Handedness.Angular(Cross(arm, force)));
        }
    }

    public static void UnitysForwardIsAControllersForward() => Near(Handedness.Linear(new Vec3(1, 2, 3)), 1, 2, -3);

    public static void AForceAtAPositionKeepsItsPlaceOnTheBody()
    {
        for (int i = 0; i < 100; ++i)
        {
            var (q, force, arm) = (AnyRotation(), AnyVector(), AnyVector());
            var inUnity = new DVec3(1e6 + arm.X, 2 + arm.Y, -3 + arm.Z);
            Push push = Pushes.ForceAt(force, inUnity, PushMode.Impulse, new DVec3(1e6, 2, 3), q);
            Equal((push.Kind, push.Frame), (PushKind.ForceAtPoint, Frame.Body));
            Same(Turn(q, push.Vector), Handedness.Linear(force));
            Same(Turn(q, new Vec3((float)push.Point.X, (float)push.Point.Y, (float)push.Point.Z)), Handedness.Linear(arm));
        }
    }

    public static void AForceGivesTheImpulseOfOneFixedStep()
    {
        var cases = new[] { (0.02f, 60f, 2), (0.0167f, 60f, 1), (1f / 60, 60f, 1), (0.005f, 30f, 1), (0.02f, 240f, 5) };
        foreach (var (step, rate, ticks) in cases)
        {
            Push push = Pushes.OverStep(new Push { Vector = new Vec3(100, 0, 0) }, step, rate);
            Equal(push.Ticks, (ulong)ticks);
            True(Math.Abs(push.Vector.X * ticks / rate - 100 * step) < 1e-5);
        }
        var impulse = new Push { Vector = new Vec3(1, 2, 3), Mode = PushMode.Impulse };
        Equal(Pushes.OverStep(impulse, 0.02f, 60), impulse);
    }

    public static void NamesMatchWholeOrByTheirStart()
    {
        foreach (string pattern in new[] { null, "", "*", "rock*", "rock7*", "rock7" }) True(BodyFilter.MatchesName(pattern, "rock7"));
        foreach (string pattern in new[] { "rock", "Rock*", "rock77*", "*7" }) True(!BodyFilter.MatchesName(pattern, "rock7"));
    }

    public static void PrimitivesAreScaledToTheShape()
    {
        Near(ShapePieces.Of(new ShapePart { Type = ShapeType.Box, HalfExtents = new Vec3(1, 2, 3) })[0].Scale, 2, 4, 6);
        Piece[] capsule = ShapePieces.Of(new ShapePart { Type = ShapeType.Capsule, Radius = 0.5f, HalfHeight = 3 });
        Near(capsule[0].Scale, 1, 3, 1);
        Equal(string.Join(" ", capsule.Select(piece => $"{piece.Primitive}{piece.Position.Y}")), "Cylinder0 Sphere3 Sphere-3");
    }

    public static void APlaneFacesAlongItsNormal()
    {
        var up = new Vec3(0, 1, 0);
        foreach (Vec3 n in Enumerable.Range(0, 100).Select(_ => Turn(AnyRotation(), up)).Append(up).Append(new Vec3(0, -1, 0)))
        {
            Piece plane = ShapePieces.Of(new ShapePart { Type = ShapeType.Plane, Normal = n, Distance = 2 })[0];
            Same(Turn(plane.Rotation, up), Handedness.Linear(n));
            Near(plane.Position, 2 * n.X, 2 * n.Y, -2 * n.Z);
        }
    }

    /// <summary>In both systems, a triangle's front is along (b - a) x (c - a).</summary>
    public static void AFloorStillFacesUp()
    {
        var corners = new[] { new Vec3(0, 0, 0), new Vec3(0, 0, 1), new Vec3(1, 0, 0) };
        Vec3[] drawn = ShapePieces.Of(new ShapePart { Type = ShapeType.Mesh, Vertices = corners, Indices = new[] { 0, 1, 2 } })[0].Corners;
        Near(Of(Vector3.Cross(Of(drawn[1]) - Of(drawn[0]), Of(drawn[2]) - Of(drawn[0]))), 0, 1, 0);
    }

    private static float Any() => (float)Seeded.NextDouble() * 2 - 1;
    private static Vec3 AnyVector() => new Vec3(Any(), Any(), Any());

    private static Quat AnyRotation()
    {
        Quaternion q = Quaternion.Normalize(new Quaternion(Any(), Any(), Any(), Any()));
        return new Quat(q.X, q.Y, q.Z, q.W);
    }

    private static Vector3 Of(Vec3 v) => new Vector3(v.X, v.Y, v.Z);
    private static Vec3 Of(Vector3 v) => new Vec3(v.X, v.Y, v.Z);
    private static Vec3 Cross(Vec3 a, Vec3 b) => Of(Vector3.Cross(Of(a), Of(b)));
    private static Vec3 Turn(Quat q, Vec3 v) => Of(Vector3.Transform(Of(v), new Quaternion(q.X, q.Y, q.Z, q.W)));
    private static void Same(Vec3 actual, Vec3 expected) => Near(actual, expected.X, expected.Y, expected.Z);
}
