using Fulcrum;
using Fulcrum.Unity;
using UnityEngine;
#if ENABLE_LEGACY_INPUT_MANAGER
using Key = UnityEngine.KeyCode;
#else
using UnityEngine.InputSystem;
#endif

/// <summary>
/// Flies a ship. Run `fulcrum serve space`, add this to an empty GameObject, and press Play.
/// It reads keys through the Input Manager or the Input System, whichever the project has.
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
    }

    private void Update()
    {
        var thrust = new Vector3(Axis(Key.A, Key.D), Axis(Key.F, Key.R), Axis(Key.S, Key.W));
        var spin = new Vector3(
            Axis(Key.DownArrow, Key.UpArrow), Axis(Key.LeftArrow, Key.RightArrow), Axis(Key.E, Key.Q));
        Buttons buttons = Buttons.None;
        if (IsHeld(Key.Space)) buttons |= Fire;
        if (IsHeld(Key.X)) buttons |= Buttons.Brake;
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

    private static float Axis(Key less, Key more) => (IsHeld(more) ? 1 : 0) - (IsHeld(less) ? 1 : 0);

#if ENABLE_LEGACY_INPUT_MANAGER
    private static bool IsHeld(Key key) => Input.GetKey(key);
#else
    private static bool IsHeld(Key key) => Keyboard.current != null && Keyboard.current[key].isPressed;
#endif
}
