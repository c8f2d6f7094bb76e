using System;
using System.Text;

namespace Fulcrum
{
    /// <summary>Each names the properties that it sets. Ignore any other value.</summary>
    public enum ClientEventType : uint
    {
        /// <summary>Reconnected. After a reconnect, all bodies are removed and spawned anew.</summary>
        Joined = 1,
        /// <summary>The close code in Name, the reason in Text, and Retrying.</summary>
        Disconnected,
        /// <summary>Body. It comes again, with no removal between, if its shape or extras change.</summary>
        BodySpawned,
        /// <summary>Body, Destroyed.</summary>
        BodyRemoved,
        /// <summary>ShapeHash.</summary>
        ShapeArrived,
        /// <summary>Player, Name, Role.</summary>
        PlayerJoined,
        /// <summary>Player.</summary>
        PlayerLeft,
        /// <summary>Body, Player.</summary>
        OwnerChanged,
        /// <summary>Body.</summary>
        Teleported,
        /// <summary>Body, Other, Point, Normal, Impulse, Spot, OtherSpot.</summary>
        ContactBegan,
        /// <summary>Body, Other, Point, Normal.</summary>
        ContactEnded,
        /// <summary>The sensor in Body, the visitor in Other.</summary>
        SensorEntered,
        SensorExited,
        /// <summary>Body, Other, Force, Torque.</summary>
        JointBroke,
        /// <summary>Name, Data.</summary>
        Message,
        /// <summary>Body, the key in Name, and JSON in Data, which is empty if it has gone.</summary>
        PropertyChanged,
        /// <summary>The server will stop, in Seconds at the latest.</summary>
        Draining,
        /// <summary>Body is redefined, with the same shape and extras.</summary>
        BodyChanged,
        /// <summary>Name, Data: the seat has gone before the server confirmed this message.</summary>
        MessageUnconfirmed,
        /// <summary>Any other of the room's events. Name is its table's in game.fbs, in snake case.</summary>
        Named,
        /// <summary>Player, the key in Name, and JSON in Data, which is empty if it has gone.</summary>
        PlayerPropertyChanged,
        /// <summary>Of Body's script: Name, JSON in Data, and Predicted.</summary>
        Effect,
    }

    /// <summary>Where a body was touched. A name that the scene does not give is empty.</summary>
    public readonly struct Spot
    {
        internal Spot(int child, string part, string material) => (Child, Part, Material) = (child, part, material);

        /// <summary>Which child of a compound.</summary>
        public int Child { get; }
        /// <summary>That child's name.</summary>
        public string Part { get; }
        public string Material { get; }
    }

    public readonly struct ClientEvent
    {
        private readonly Native.Event raw;

        internal ClientEvent(in Native.Event raw, string name, ArraySegment<byte> data, Spot spot, Spot otherSpot) =>
            (this.raw, Name, Data, Spot, OtherSpot) = (raw, name, data, spot, otherSpot);

        public ClientEventType Type => raw.Type;
        /// <summary>When it happened in the room; 0 for the first five types, BodyChanged and MessageUnconfirmed.</summary>
        public ulong Tick => raw.Tick;
        public BodyId Body => raw.Body;
        public BodyId Other => raw.Other;
        public uint Player => raw.Player;
        public Role Role => (Role)raw.Code;
        public ulong ShapeHash => raw.ShapeHash;
        public DVec3 Point => raw.Point;
        /// <summary>From Body to Other.</summary>
        public Vec3 Normal => raw.Normal;
        public float Impulse => raw.Impulse;
        /// <summary>Where Body was touched.</summary>
        public Spot Spot { get; }
        public Spot OtherSpot { get; }
        public float Force => raw.Force;
        public float Torque => raw.Torque;
        public float Seconds => raw.Seconds;
        public bool Reconnected => (raw.Flags & 1) != 0;
        public bool Retrying => (raw.Flags & 2) != 0;
        /// <summary>False if the body has only gone out of view.</summary>
        public bool Destroyed => (raw.Flags & 4) != 0;
        public bool Predicted => (raw.Flags & 8) != 0;

        public string Name { get; }
        /// <summary>The next poll overwrites it.</summary>
        public ArraySegment<byte> Data { get; }
        /// <summary>Data as a new string. Read it before the next poll.</summary>
        public string Text => Data.Count == 0 ? "" : Encoding.UTF8.GetString(Data.Array, 0, Data.Count);
    }
}
