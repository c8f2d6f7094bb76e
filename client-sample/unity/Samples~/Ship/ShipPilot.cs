using Fulcrum;
using Fulcrum.Unity;
using UnityEngine;

/// <summary>
/// Flies a ship. Run `fulcrum serve space`, add this to an empty GameObject, and press Play.
/// It reads keys through Unity's Input Manager.
/// </summary>
[RequireComponent(typeof(FulcrumBodies))]
public sealed class ShipPilot : MonoBehaviour
{
    private const Buttons Fire = (Buttons)1; // The game's own button 0.

    public Vector3 cameraOffset = new Vector3(0, 3, -11);

    private FulcrumConnection connection;
    private FulcrumBodies bodies;

    private void Awake()
    {
        connection = GetComponent<FulcrumConnection>();
        bodies = GetComponent<FulcrumBodies>();
        // A paused game sends nothing, and the server takes it for gone.
        Application.runInBackground = true;
    }

    private void Update()
    {
        var thrust = new Vector3(Axis(KeyCode.A, KeyCode.D), Axis(KeyCode.F, KeyCode.R), Axis(KeyCode.S, KeyCode.W));
        var spin = new Vector3(
            Axis(KeyCode.DownArrow, KeyCode.UpArrow), Axis(KeyCode.LeftArrow, KeyCode.RightArrow), Axis(KeyCode.E, KeyCode.Q));
        Buttons buttons = Buttons.None;
        if (Input.GetKey(KeyCode.Space)) buttons |= Fire;
        if (Input.GetKey(KeyCode.X)) buttons |= Buttons.Brake;
        connection.SetInput(thrust, spin, buttons);
    }

    private void LateUpdate()
    {
        if (bodies.Own == null || Camera.main == null) return;
        Transform ship = bodies.Own.transform;
        Camera.main.transform.SetPositionAndRotation(ship.TransformPoint(cameraOffset), ship.rotation);
    }

    private void OnGUI()
    {
        Client client = connection.Client;
        if (client == null) return;
        GUILayout.Label("W A S D R F thrust, arrows and Q E turn, X brakes, Space fires");
        GUILayout.Label(client.Closure?.ToString() ?? client.GetProperty("score") ?? "Connecting");
    }

    private static float Axis(KeyCode less, KeyCode more) => (Input.GetKey(more) ? 1 : 0) - (Input.GetKey(less) ? 1 : 0);
}
