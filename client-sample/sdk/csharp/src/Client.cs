using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Fulcrum.Native;

namespace Fulcrum
{
    /// <summary>
    /// A connection to a room, which a game loop polls. It starts no thread, and one thread at a time
    /// may use it. It allocates only as its buffers grow, for text that is new, and in GetShape.
    /// </summary>
    public sealed unsafe class Client : IDisposable
    {
        private readonly Handle handle;
        private readonly Utf8 strings = new Utf8();
        private Body[] bodies = new Body[256];
        private int bodyCount;
        private Player[] players = new Player[16];
        private Correction[] corrections = new Correction[16];
        private byte[] nameBuffer = new byte[256], dataBuffer = new byte[1024], eventData = new byte[1024];

        /// <summary>
        /// Looks the host up, which is the only call that can block. Whether the server is there, and
        /// admits the client, shows in later updates.
        /// </summary>
        /// <exception cref="FulcrumException">The address is malformed or unknown.</exception>
        public Client(ClientOptions options)
        {
            if (options == null) throw new ArgumentNullException(nameof(options));
            fixed (byte* address = Utf8.Encode(options.Address), room = Utf8.Encode(options.Room),
                         token = Utf8.Encode(options.Token), name = Utf8.Encode(options.Name),
                         trusted = Utf8.Encode(options.TrustedCertificates))
            {
                var def = new ClientDef
                {
                    Address = address, Room = room, Token = token, Name = name, TrustedCertificates = trusted,
                    ReconnectFor = OrNone(options.ReconnectFor.TotalSeconds),
                    MaxPredictedBodies = (int)OrNone(options.MaxPredictedBodies),
                    Smoothing = OrNone(options.Smoothing.TotalSeconds),
                    AddedDelay = (float)options.AddedDelay.TotalSeconds,
                    AddedJitter = (float)options.AddedJitter.TotalSeconds,
                    AddedLoss = options.AddedLoss,
                    AddedDuplicates = options.AddedDuplicates,
                    MaxMemory = options.MaxMemory,
                };
                if (options.Spectate) def.Flags |= JoinFlags.Spectate;
                if (!options.Predict) def.Flags |= JoinFlags.NoPrediction;
                Check(fulcrum_connect(&def, sizeof(ClientDef), out handle));
            }
        }

        /// <summary>Says goodbye. A player with a token keeps the seat for the room's grace period.</summary>
        public void Dispose()
        {
            handle.Dispose();
            bodyCount = 0;
        }

        /// <summary>Ends the connection, and gives up the seat.</summary>
        public void Leave()
        {
            Check(fulcrum_leave(handle));
            CopyBodies();
        }

        /// <summary>Call it every frame. It reads what has arrived, moves the bodies, and sends input.</summary>
        public void Update()
        {
            Check(fulcrum_update(handle));
            CopyBodies();
        }

        /// <summary>Takes the oldest event, if there is one.</summary>
        public bool TryPollEvent(out ClientEvent next)
        {
            next = default;
            Event raw;
            if (!Check(fulcrum_poll_event(handle, &raw, sizeof(Event)))) return false;
            Utf8.Reserve(ref eventData, raw.DataSize);
            Marshal.Copy((IntPtr)raw.Data, eventData, 0, raw.DataSize);
            next = new ClientEvent(raw, Text(raw.Name), new ArraySegment<byte>(eventData, 0, raw.DataSize),
                new Spot(raw.Child, Text(raw.Part), Text(raw.Material)),
                new Spot(raw.OtherChild, Text(raw.OtherPart), Text(raw.OtherMaterial)));
            return true;
        }

        /// <summary>Holds an input, from the next tick until another is set.</summary>
        public void SetInput(HeldInput input) => Check(fulcrum_set_input(handle, &input, sizeof(HeldInput)));

        /// <summary>Acts exactly once, whatever the network does. False if too many pushes wait.</summary>
        public bool Push(Push push) => Check(fulcrum_push(handle, &push, sizeof(Push)));

        /// <summary>To the game's rules, reliably. False if the client has not joined.</summary>
        public bool Send(string name, string data = "")
        {
            int size = Utf8.Encode(data, ref dataBuffer);
            return Send(name, new ArraySegment<byte>(dataBuffer, 0, size));
        }

        public bool Send(string name, ArraySegment<byte> data)
        {
            Utf8.Encode(name, ref nameBuffer);
            fixed (byte* text = nameBuffer, bytes = data.Array)
            {
                return Check(fulcrum_send(handle, text, bytes + data.Offset, data.Count));
            }
        }

        /// <summary>Sets the centre of a spectator's interest.</summary>
        public void SetFocus(DVec3 position) => Check(fulcrum_set_focus(handle, &position));

        public ClientState State => handle.IsClosed ? ClientState.Closed : fulcrum_state(handle);

        /// <summary>Why the last connection ended. Null while joined, and before the first has ended.</summary>
        public Closure? Closure
        {
            get
            {
                Native.Closure raw;
                if (!Check(fulcrum_get_closure(handle, &raw, sizeof(Native.Closure)))) return null;
                return new Closure { Code = Text(raw.CodeName), Reason = Text(raw.Reason), ByServer = raw.ByServer != 0 };
            }
        }

        /// <summary>Null until the client has first joined.</summary>
        public RoomInfo? Room
        {
            get
            {
                Room raw;
                if (!Check(fulcrum_get_room(handle, &raw, sizeof(Room)))) return null;
                return new RoomInfo
                {
                    Name = Text(raw.Name), Extras = Text(raw.Extras), Player = raw.Player, Role = raw.Role,
                    TickRate = raw.TickRate, Gravity = raw.Gravity,
                };
            }
        }

        /// <summary>Give it as the token to get this seat back from another process.</summary>
        public string ResumeKey => Text(fulcrum_resume_key(handle));

        public ClientStats Stats
        {
            get
            {
                ClientStats stats;
                Check(fulcrum_get_stats(handle, &stats, sizeof(ClientStats)));
                return stats;
            }
        }

        /// <summary>Replaces what the list holds, in the order of joining.</summary>
        public void GetPlayers(List<PlayerInfo> list)
        {
            nint count;
            Check(fulcrum_get_players(handle, null, sizeof(Player), 0, &count));
            Utf8.Reserve(ref players, (int)count);
            fixed (Player* first = players) Check(fulcrum_get_players(handle, first, sizeof(Player), count, &count));
            list.Clear();
            for (int i = 0; i < count; ++i)
            {
                list.Add(new PlayerInfo { Id = players[i].Id, Name = Text(players[i].Name), Role = players[i].Role });
            }
        }

        /// <summary>Replaces what the list holds with those that the last update made.</summary>
        public void GetCorrections(List<Correction> list)
        {
            nint count;
            Check(fulcrum_get_corrections(handle, null, sizeof(Correction), 0, &count));
            Utf8.Reserve(ref corrections, (int)count);
            fixed (Correction* first = corrections)
            {
                Check(fulcrum_get_corrections(handle, first, sizeof(Correction), count, &count));
            }
            list.Clear();
            for (int i = 0; i < count; ++i) list.Add(corrections[i]);
        }

        /// <summary>Replaces what the list holds. Any body but a car in view has none.</summary>
        public void GetWheels(BodyId id, List<Wheel> list)
        {
            const int most = 16;
            Wheel* wheels = stackalloc Wheel[most];
            nint count;
            Check(fulcrum_get_wheels(handle, id.Bits, wheels, sizeof(Wheel), most, &count));
            list.Clear();
            for (int i = 0; i < Math.Min((int)count, most); ++i) list.Add(wheels[i]);
        }

        public BodyList Bodies => new BodyList(bodies, bodyCount);

        /// <summary>The player's first body, if there is one.</summary>
        public Body? OwnBody => GetBody(new BodyId(fulcrum_own_body(handle)));

        /// <summary>The body that the rules have the player watch in its place, if any.</summary>
        public Body? SpectatedBody => GetBody(new BodyId(fulcrum_spectated_body(handle)));

        // Each of these is null if there is no such body in view.

        public Body? GetBody(BodyId id)
        {
            Body body;
            return Check(fulcrum_get_body(handle, id.Bits, &body, sizeof(Body))) ? body : (Body?)null;
        }

        /// <summary>What it is in a seat of, or null. Seat 1 is the driver's.</summary>
        public Body? GetVehicle(BodyId id, out int seat)
        {
            uint which;
            ulong vehicle = fulcrum_body_vehicle(handle, id.Bits, &which);
            seat = (int)which;
            return GetBody(new BodyId(vehicle));
        }

        public string GetName(BodyId id) => Text(fulcrum_body_name(handle, id.Bits));

        /// <summary>Its own data from the scene, as JSON, or empty.</summary>
        public string GetExtras(BodyId id) => Text(fulcrum_body_extras(handle, id.Bits));

        /// <summary>Its script's state as JSON, or null unless it is the player's own, and has one.</summary>
        public string GetState(BodyId id) => Text(fulcrum_body_state(handle, id.Bits));

        /// <summary>Why the player's script is not being run here, or empty.</summary>
        public string ScriptError => Text(fulcrum_script_error(handle));

        /// <summary>What to draw in place of its shape, or null.</summary>
        public BodyModel? GetModel(BodyId id)
        {
            Model raw;
            if (!Check(fulcrum_get_model(handle, id.Bits, &raw, sizeof(Model)))) return null;
            return new BodyModel
            {
                File = Text(raw.File), Url = Text(raw.Url), Position = raw.Position, Rotation = raw.Rotation,
                Scale = raw.Scale,
                Parts = raw.PartCount < 0 ? null : Copy(raw.Parts, raw.PartCount),
            };
        }

        /// <summary>A new copy of its shape. It is also null until a large shape has arrived.</summary>
        public ShapePart[] GetShape(BodyId id)
        {
            ShapePart[] parts = null;
            Shape raw;
            for (int i = 0; Check(fulcrum_get_shape(handle, id.Bits, i, &raw, sizeof(Shape))); ++i)
            {
                parts ??= new ShapePart[raw.PartCount];
                parts[i] = new ShapePart
                {
                    Type = raw.Type, Position = raw.Position, Rotation = raw.Rotation, HalfExtents = raw.HalfExtents,
                    Radius = raw.Radius, HalfHeight = raw.HalfHeight, Normal = raw.Normal, Distance = raw.Distance,
                    Vertices = Copy(raw.Vertices, raw.VertexCount), Indices = Copy(raw.Indices, raw.IndexCount),
                };
            }
            return parts;
        }

        /// <summary>What the rules publish about the room or a body, as JSON. Null if nothing.</summary>
        public string GetProperty(string key, BodyId body = default)
        {
            Utf8.Encode(key, ref nameBuffer);
            fixed (byte* text = nameBuffer) return Text(fulcrum_property(handle, body.Bits, text));
        }

        /// <summary>Replaces what the list holds with the keys of those.</summary>
        public void GetPropertyKeys(List<string> list, BodyId body = default)
        {
            list.Clear();
            while (Text(fulcrum_property_key(handle, body.Bits, list.Count)) is string key) list.Add(key);
        }

        /// <summary>What the rules tell this client about a player, as JSON. Null if nothing.</summary>
        public string GetPlayerProperty(string key, uint player)
        {
            Utf8.Encode(key, ref nameBuffer);
            fixed (byte* text = nameBuffer) return Text(fulcrum_player_property(handle, player, text));
        }

        /// <summary>Replaces what the list holds with the keys of those.</summary>
        public void GetPlayerPropertyKeys(List<string> list, uint player)
        {
            list.Clear();
            while (Text(fulcrum_player_property_key(handle, player, list.Count)) is string key) list.Add(key);
        }

        private void CopyBodies()
        {
            nint count;
            Check(fulcrum_get_bodies(handle, null, sizeof(Body), 0, &count));
            Utf8.Reserve(ref bodies, bodyCount = (int)count);
            fixed (Body* first = bodies) Check(fulcrum_get_bodies(handle, first, sizeof(Body), count, &count));
        }

        private string Text(byte* native)
        {
            string text = strings.DecodeCached(native);
            GC.KeepAlive(handle); // It owns the bytes.
            return text;
        }

        /// <summary>In C, zero asks for the default, and -1 for none.</summary>
        private static float OrNone(double value) => value == 0 ? -1 : (float)value;

        private static T[] Copy<T>(T* first, int count) where T : unmanaged
        {
            var copy = new T[count];
            for (int i = 0; i < count; ++i) copy[i] = first[i];
            return copy;
        }

        /// <summary>False for what may happen in any game, and an exception for the rest.</summary>
        private static bool Check(Result result) => result switch
        {
            Result.Ok => true,
            Result.None or Result.NotJoined or Result.Busy => false,
            Result.Argument => throw new ArgumentException(Utf8.Decode(fulcrum_last_error())),
            Result.Memory => throw new OutOfMemoryException(),
            _ => throw new FulcrumException(Utf8.Decode(fulcrum_last_error())),
        };
    }
}
