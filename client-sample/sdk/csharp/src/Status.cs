using System;
using System.Runtime.InteropServices;

namespace Fulcrum
{
    public enum ClientState : uint { Connecting, Joined, Reconnecting, Closed }

    public enum Role : uint { Player, Spectator, Debugger }

    /// <summary>Why a connection was refused or ended.</summary>
    public struct Closure
    {
        /// <summary>As in "token_expired".</summary>
        public string Code;
        /// <summary>For people.</summary>
        public string Reason;
        public bool ByServer;

        public override string ToString() => Reason == "" ? Code : $"{Reason} ({Code})";
    }

    public struct RoomInfo
    {
        public string Name;
        /// <summary>The scene's own data, as JSON, or empty.</summary>
        public string Extras;
        /// <summary>This client's.</summary>
        public uint Player;
        public Role Role;
        /// <summary>Hz</summary>
        public float TickRate;
        public Vec3 Gravity;
    }

    public struct PlayerInfo
    {
        public uint Id;
        public string Name;
        public Role Role;
    }

    /// <summary>Times are in seconds, corrections in metres, and losses from 0 to 1.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ClientStats
    {
        /// <summary>That of the newest snapshot.</summary>
        public readonly ulong ServerTick;
        /// <summary>The time that interpolated bodies show.</summary>
        public readonly double ViewTick;
        /// <summary>The last for which input has been sent.</summary>
        public readonly ulong InputTick;
        public readonly ulong Snapshots;
        /// <summary>Because they were not polled.</summary>
        public readonly ulong EventsDropped;
        public readonly ulong BytesSent, BytesReceived;
        public readonly float RoundTrip, Jitter, UpstreamLoss, SnapshotLoss;
        /// <summary>How far interpolated bodies are behind the newest snapshot.</summary>
        public readonly float ViewDelay;
        /// <summary>Ticks that the last input had to spare at the server.</summary>
        public readonly int InputLead;
        private readonly uint predicting;
        public readonly uint PredictedBodies;
        /// <summary>Snapshots that disagreed with the prediction.</summary>
        public readonly ulong Corrections;
        public readonly ulong ReplayedTicks;
        public readonly double TotalCorrection;
        public readonly float LastCorrection, LargestCorrection;

        public bool Predicting => predicting != 0;
    }

    /// <summary>An address that cannot be used, or a failure within the native library.</summary>
    public sealed class FulcrumException : Exception
    {
        internal FulcrumException(string message) : base(message) { }
    }
}
