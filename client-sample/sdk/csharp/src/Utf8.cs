using System;
using System.Collections.Generic;
using System.Text;

namespace Fulcrum
{
    /// <summary>Carries text to and from C. Text that it has met before costs no allocation.</summary>
    internal sealed unsafe class Utf8
    {
        private const int MaxCachedBytes = 1 << 20;
        private const int EntryOverhead = 64;

        private readonly Dictionary<ulong, (byte[] Bytes, string Text)> cache =
            new Dictionary<ulong, (byte[], string)>();
        private int cachedBytes;

        public static string Decode(byte* text) => Encoding.UTF8.GetString(text, Length(text));

        /// <summary>A new C string. Null stays null.</summary>
        public static byte[] Encode(string text) =>
            text == null ? null : Encoding.UTF8.GetBytes(text + "\0");

        /// <summary>Writes a C string into a buffer that grows, and gives its length.</summary>
        public static int Encode(string text, ref byte[] buffer)
        {
            if (text == null) throw new ArgumentNullException(nameof(text));
            Reserve(ref buffer, Encoding.UTF8.GetByteCount(text) + 1);
            int length = Encoding.UTF8.GetBytes(text, 0, text.Length, buffer, 0);
            buffer[length] = 0;
            return length;
        }

        public static void Reserve<T>(ref T[] buffer, int length)
        {
            if (buffer.Length < length) buffer = new T[2 * length];
        }

        public string DecodeCached(byte* text)
        {
            if (text == null) return null;
            int length = Length(text);
            ulong hash = 14695981039346656037; // FNV-1a
            for (int i = 0; i < length; ++i) hash = unchecked((hash ^ text[i]) * 1099511628211);
            if (cache.TryGetValue(hash, out var known) && Same(known.Bytes, text, length)) return known.Text;

            if (cachedBytes > MaxCachedBytes)
            {
                cache.Clear();
                cachedBytes = 0;
            }
            var bytes = new byte[length];
            for (int i = 0; i < length; ++i) bytes[i] = text[i];
            cachedBytes += length + EntryOverhead;
            return (cache[hash] = (bytes, Encoding.UTF8.GetString(bytes))).Text;
        }

        private static int Length(byte* text)
        {
            int length = 0;
            while (text[length] != 0) ++length;
            return length;
        }

        private static bool Same(byte[] bytes, byte* text, int length)
        {
            if (bytes.Length != length) return false;
            for (int i = 0; i < length; ++i)
            {
                if (bytes[i] != text[i]) return false;
            }
            return true;
        }
    }
}
