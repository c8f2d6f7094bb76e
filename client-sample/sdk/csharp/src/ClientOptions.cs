using System;

namespace Fulcrum
{
    public sealed class ClientOptions
    {
        /// <summary>udp://HOST:PORT, tcp://HOST:PORT or tls://HOST:PORT.</summary>
        public string Address = "udp://127.0.0.1:7777";
        /// <summary>By default the token's room, or "default" for a guest.</summary>
        public string Room;
        /// <summary>A JWT or a resume key; a guest has none.</summary>
        public string Token;
        /// <summary>What other players may be shown.</summary>
        public string Name;
        /// <summary>For tls://: a PEM file of the certificates to trust, in place of the system's.</summary>
        public string TrustedCertificates;
        public bool Spectate;
        /// <summary>How long to keep trying after losing the server. Zero never tries.</summary>
        public TimeSpan ReconnectFor = TimeSpan.FromSeconds(30);
        /// <summary>Roughly the bytes that the room may take. A server that sends more is left.</summary>
        public ulong MaxMemory = 1 << 30;

        /// <summary>Simulates the player's bodies, and those near them, ahead of the server.</summary>
        public bool Predict = true;
        /// <summary>Besides the player's own. The server allows up to 64.</summary>
        public ushort MaxPredictedBodies = 16;
        /// <summary>The time in which a correction fades from view. Zero shows it at once.</summary>
        public TimeSpan Smoothing = TimeSpan.FromSeconds(0.2);

        // Faults to add in each direction, to see how a game plays on a bad network.
        public TimeSpan AddedDelay;
        public TimeSpan AddedJitter;
        /// <summary>From 0 to 1, as is the next.</summary>
        public float AddedLoss;
        public float AddedDuplicates;
    }
}
