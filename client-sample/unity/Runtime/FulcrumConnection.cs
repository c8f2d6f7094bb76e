using System;
using UnityEngine;

namespace Fulcrum.Unity
{
    /// <summary>Is connected to a room for as long as it is enabled.</summary>
    [AddComponentMenu("Fulcrum/Fulcrum Connection")]
    [DefaultExecutionOrder(-101)]
    [DisallowMultipleComponent]
    public sealed class FulcrumConnection : MonoBehaviour
    {
        [Tooltip("udp://HOST:PORT, tcp://HOST:PORT or tls://HOST:PORT")]
        public string address = "udp://127.0.0.1:7777";
        [Tooltip("If empty, the token's room, or \"default\" for a guest")]
        public string room = "";
        public string playerName = "";
        public bool spectate;
        [Tooltip("For tls://: a PEM file of the certificates to trust, in place of the system's")]
        public string trustedCertificates = "";

        [Header("Prediction")]
        [Tooltip("Simulate the player's bodies, and those near them, ahead of the server")]
        public bool predict = true;
        [Tooltip("Besides the player's own")]
        [Range(0, 64)] public int maxPredictedBodies = 16;
        [Tooltip("Seconds in which a correction fades from view")]
        [Range(0, 1)] public float smoothing = 0.2f;

        [Header("A bad network, for testing")]
        [Tooltip("Milliseconds to add to the round trip")]
        [Range(0, 500)] public float addedDelay;
        [Tooltip("The share of packets to lose each way")]
        [Range(0, 1)] public float addedLoss;

        // A script's Start may set it before there is a client.
        private HeldInput held;

        /// <summary>It is read on connecting, and is never saved with the scene.</summary>
        public string Token { get; set; }
        /// <summary>Null until its first frame ends. Its values are in Fulcrum's axes; see Conversions.</summary>
        public Client Client { get; private set; }
        public event Action<ClientEvent> EventReceived;

        /// <summary>
        /// Holds a controller's axes, each from -1 to 1, until they are set again. Move is along Unity's
        /// axes, and turn is about them: (0, 1, 0) turns right. The aim is a direction in the world,
        /// such as a camera's forward.
        /// </summary>
        public void SetInput(Vector3 move, Vector3 turn = default, Buttons buttons = Buttons.None, Vector3? aim = null)
        {
            var input = new HeldInput { Move = move.ToFulcrum(), Turn = turn.ToFulcrumAngular(), Buttons = buttons };
            if (aim.HasValue) input.Aim = Aim.Along(aim.Value.ToFulcrum());
            Client?.SetInput(input);
            held = input;
        }

        // This is after the scripts that set input, and by its execution order before cameras.
        private void LateUpdate()
        {
            // Connecting here and not in OnEnable lets any script's Awake or Start set the token.
            if (Client == null && !Connect()) return;
            Client.Update();
            // A handler may disable the component.
            while (Client != null && Client.TryPollEvent(out ClientEvent next))
            {
                if (next.Type == ClientEventType.Disconnected) Debug.LogWarning($"Fulcrum: {Client.Closure}", this);
                EventReceived?.Invoke(next);
            }
        }

        private void OnDisable()
        {
            Client?.Dispose();
            Client = null;
        }

        private bool Connect()
        {
            try
            {
                Client = new Client(new ClientOptions
                {
                    Address = address, Room = room, Token = Token, Name = playerName, Spectate = spectate,
                    TrustedCertificates = trustedCertificates, Predict = predict,
                    MaxPredictedBodies = checked((ushort)maxPredictedBodies), Smoothing = TimeSpan.FromSeconds(smoothing),
                    AddedDelay = TimeSpan.FromMilliseconds(addedDelay / 2), AddedLoss = addedLoss,
                });
                Client.SetInput(held);
                // A game that pauses out of focus sends nothing, and the server takes it for gone.
                Application.runInBackground = true;
            }
            catch (Exception error)
            {
                Debug.LogException(error, this);
                enabled = false;
            }
            return Client != null;
        }
    }
}
