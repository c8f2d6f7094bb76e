using System;
using System.Runtime.InteropServices;

namespace Fulcrum
{
    /// <summary>fulcrum.h, with only such types as need no marshalling.</summary>
    internal static unsafe class Native
    {
        private const string Library = "fulcrum_c";
        private const CallingConvention C = CallingConvention.Cdecl;

        public enum Result { Ok = 0, None = 1, Argument = -1, NotJoined = -4, Busy = -5, Memory = -6 }

        [Flags]
        public enum JoinFlags : uint { Spectate = 1, NoPrediction = 4 }

        public sealed class Handle : SafeHandle
        {
            public Handle() : base(IntPtr.Zero, true) { }

            public override bool IsInvalid => handle == IntPtr.Zero;

            protected override bool ReleaseHandle()
            {
                fulcrum_destroy(handle);
                return true;
            }
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct ClientDef
        {
            public byte* Address, Room, Token, Name, TrustedCertificates;
            public JoinFlags Flags;
            public float ReconnectFor;
            public int MaxPredictedBodies;
            public float Smoothing, AddedDelay, AddedJitter, AddedLoss, AddedDuplicates;
            public ulong MaxMemory;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Closure
        {
            public byte* CodeName, Reason;
            public uint Code, ByServer;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Shape
        {
            public Vec3* Vertices;
            public int* Indices;
            public int VertexCount, IndexCount;
            public ShapeType Type;
            public Vec3 Position;
            public Quat Rotation;
            public Vec3 HalfExtents;
            public float Radius, HalfHeight;
            public Vec3 Normal;
            public float Distance;
            public int PartCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Model
        {
            public byte* File, Url;
            public ModelPart* Parts;
            public DVec3 Position;
            public Quat Rotation;
            public Vec3 Scale;
            public int PartCount;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Room
        {
            public byte* Name, Extras;
            public uint Player;
            public Role Role;
            public float TickRate;
            public Vec3 Gravity;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Player
        {
            public byte* Name;
            public uint Id;
            public Role Role;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Event
        {
            public byte* Name, Data;
            public ulong Tick;
            public BodyId Body, Other;
            public ulong ShapeHash;
            public DVec3 Point;
            public Vec3 Normal;
            public float Impulse, Force, Torque, Seconds;
            public ClientEventType Type;
            public uint Flags, Player, Code;
            public int DataSize;
            public int Child, OtherChild;
            public byte* Part, OtherPart, Material, OtherMaterial;
        }

        [DllImport(Library, CallingConvention = C)]
        public static extern byte* fulcrum_last_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_connect(ClientDef* def, nint size, out Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern void fulcrum_destroy(IntPtr client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_leave(Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_update(Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern ClientState fulcrum_state(Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_get_closure(Handle client, Closure* closure, nint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_set_input(Handle client, HeldInput* input, nint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_push(Handle client, Push* push, nint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_send(Handle client, byte* name, byte* data, nint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_set_focus(Handle client, DVec3* position);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_get_bodies(Handle client, Body* bodies, nint size, nint capacity, nint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_get_corrections(Handle client, Correction* corrections, nint size, nint capacity, nint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_get_wheels(Handle client, ulong id, Wheel* wheels, nint size, nint capacity, nint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_get_body(Handle client, ulong id, Body* body, nint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern ulong fulcrum_own_body(Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern ulong fulcrum_spectated_body(Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern ulong fulcrum_body_vehicle(Handle client, ulong id, uint* seat);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* fulcrum_body_name(Handle client, ulong id);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* fulcrum_body_extras(Handle client, ulong id);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* fulcrum_body_state(Handle client, ulong id);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* fulcrum_script_error(Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_get_shape(Handle client, ulong id, int part, Shape* shape, nint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_get_model(Handle client, ulong id, Model* model, nint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_get_room(Handle client, Room* room, nint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* fulcrum_resume_key(Handle client);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_get_players(Handle client, Player* players, nint size, nint capacity, nint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* fulcrum_property(Handle client, ulong id, byte* key);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* fulcrum_property_key(Handle client, ulong id, nint index);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* fulcrum_player_property(Handle client, uint player, byte* key);
        [DllImport(Library, CallingConvention = C)]
        public static extern byte* fulcrum_player_property_key(Handle client, uint player, nint index);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_get_stats(Handle client, ClientStats* stats, nint size);
        [DllImport(Library, CallingConvention = C)]
        public static extern Result fulcrum_poll_event(Handle client, Event* next, nint size);
    }
}
