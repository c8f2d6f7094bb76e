using System;
using System.Collections.Generic;
using System.Linq;
using Fulcrum.Unity.Logic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Fulcrum.Unity
{
    /// <summary>Draws a collision shape, as children of its object.</summary>
    [AddComponentMenu("")]
    internal sealed class ShapeModel : MonoBehaviour
    {
        private readonly List<Mesh> meshes = new List<Mesh>();

        public void Build(ShapePart[] shape, Material material)
        {
            foreach (ShapePart part in shape)
            {
                Transform holder = new GameObject(part.Type.ToString()).transform;
                Attach(holder, transform, part.Position.ToUnity(), part.Rotation.ToUnity());
                foreach (Piece piece in ShapePieces.Of(part))
                {
                    GameObject drawn = GameObject.CreatePrimitive((PrimitiveType)piece.Primitive);
                    Destroy(drawn.GetComponent<Collider>());
                    Attach(drawn.transform, holder, piece.Position.AsVector3(), piece.Rotation.AsQuaternion());
                    drawn.transform.localScale = piece.Scale.AsVector3();
                    if (piece.Corners != null) drawn.GetComponent<MeshFilter>().sharedMesh = MakeMesh(piece.Corners);
                    if (material != null) drawn.GetComponent<MeshRenderer>().sharedMaterial = material;
                }
            }
        }

        private void OnDestroy() => meshes.ForEach(mesh => Destroy(mesh));

        private static void Attach(Transform child, Transform parent, Vector3 position, Quaternion rotation)
        {
            child.SetParent(parent, false);
            child.localPosition = position;
            child.localRotation = rotation;
        }

        private Mesh MakeMesh(Vec3[] corners)
        {
            var mesh = new Mesh
            {
                indexFormat = IndexFormat.UInt32,
                vertices = Array.ConvertAll(corners, Conversions.AsVector3),
                triangles = Enumerable.Range(0, corners.Length).ToArray(),
            };
            mesh.RecalculateNormals();
            meshes.Add(mesh);
            return mesh;
        }
    }
}
